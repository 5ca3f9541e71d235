/*
 * The oncoprop plugin ABI. This header is the whole contract.
 *
 * A plugin library exports one symbol, oncoprop_plugin_entry, and may hold
 * any number of plugins. A plugin is a classifier or an extractor.
 *
 * MEMORY. Whoever allocates frees. Handles that a plugin returns go back to
 * its own release functions. Pointers passed into a function, `call` and
 * `call->host` included, last until that function returns. A library is never
 * unloaded.
 *
 * THREADS. The host owns the threads. It calls any function from any thread,
 * several at once, and shares prepared features, models and extractors between
 * them, so treat a handle as read-only once it is returned. Start no threads:
 * use parallel_for.
 *
 * RESULTS. The same inputs and seed must give the same result, whatever the
 * number of threads.
 *
 * ERRORS. A function that fails writes a message to call->error, leaves its
 * outputs unset and returns a status other than ONCOPROP_OK. No exception,
 * panic or longjmp may leave a plugin.
 *
 * GROWTH. OncopropPlugin and OncopropHost grow only at their ends; check
 * `size` before touching a member that your minimum version lacks. Ignore
 * columns that you do not know. Text is UTF-8.
 */
#ifndef ONCOPROP_PLUGIN_H
#define ONCOPROP_PLUGIN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The two structures of the Arrow C Data Interface, laid out as
 * https://arrow.apache.org/docs/format/CDataInterface.html specifies. */
#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE

#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE 2
#define ARROW_FLAG_MAP_KEYS_SORTED 4

struct ArrowSchema {
  const char *format, *name, *metadata;
  int64_t flags, n_children;
  struct ArrowSchema **children, *dictionary;
  void (*release)(struct ArrowSchema *);
  void *private_data;
};

struct ArrowArray {
  int64_t length, null_count, offset, n_buffers, n_children;
  const void **buffers;
  struct ArrowArray **children, *dictionary;
  void (*release)(struct ArrowArray *);
  void *private_data;
};

#endif

#define ONCOPROP_ABI_VERSION 1

typedef int32_t OncopropStatus;
#define ONCOPROP_OK 0
#define ONCOPROP_FAILED 1        /* a fault in the plugin */
#define ONCOPROP_BAD_INPUT 2     /* the user can mend it: say how */
#define ONCOPROP_CANCELLED 3     /* the host asked to stop */
#define ONCOPROP_NOT_FOUND 4     /* no plugin at this index, or of this name */
#define ONCOPROP_WRONG_VERSION 5 /* the library does not speak this ABI */
/* From an extractor: its inputs are sound, but the method has nothing to work
 * on. Say why. A run goes on without it, whereas bad input ends the run. */
#define ONCOPROP_NOT_APPLICABLE 6

#define ONCOPROP_LOG_WARNING 0 /* shown to the user and kept with the run */
#define ONCOPROP_LOG_DEBUG 1

/* A struct array whose children are the columns; schema.name names the table.
 * The receiver may keep either half by moving it, as Arrow defines moving.
 * Whoever passed the table in releases what is left afterwards. */
typedef struct OncopropTable {
  struct ArrowSchema schema;
  struct ArrowArray array;
} OncopropTable;

/* Collects bytes. `write` copies them, and may be called repeatedly. */
typedef struct OncopropSink {
  void *context;
  void (*write)(void *context, const uint8_t *bytes, size_t length);
} OncopropSink;

/* Collects tables, from one thread. `add` moves the table. */
typedef struct OncopropTableSink {
  void *context;
  void (*add)(void *context, OncopropTable *table);
} OncopropTableSink;

typedef struct OncopropSetting {
  const char *name;
  const char *json; /* the value: 0.1, true, "rbf" with its quotes */
  double number;    /* the same for a number; 0 or 1 for a flag; else NaN */
} OncopropSetting;

/* The host checks settings against the description and passes every
 * parameter. Another plugin may leave some out, which means their defaults. */
typedef struct OncopropSettings {
  const OncopropSetting *items;
  size_t count;
} OncopropSettings;

struct OncopropPlugin;

/* What the host does for plugins. Safe to call from parallel_for's tasks. */
typedef struct OncopropHost {
  size_t size;
  void *context;

  void (*log)(void *context, int32_t level, const char *message);

  /* Non-zero once the run is cancelled. Cheap: ask several times a second. */
  int32_t (*cancelled)(void *context);

  /* Runs task(argument, i) for each i below count, on the host's threads and
   * in any order, and returns when all have ended. */
  void (*parallel_for)(void *context, size_t count, void (*task)(void *argument, size_t index), void *argument);

  /* Fills `out` as oncoprop_plugin_entry does, with the classifier of this
   * name. Fit and apply it through that table, on any rows, passing this host
   * in a call of your own. The table and its handles may be kept. */
  OncopropStatus (*find_classifier)(void *context, const char *name, struct OncopropPlugin *out);

  /* For importers. Gives `table` back with its `gene` column spelled as in the
   * run's other tables, one row for each gene. The table's name should be that
   * of the file: rows that are dropped are reported under it. */
  OncopropStatus (*resolve_genes)(void *context, OncopropTable *table, OncopropTable *out, OncopropSink error);
} OncopropHost;

typedef struct OncopropCall {
  const OncopropHost *host;
  OncopropSink error;
} OncopropCall;

/* One plugin. Members that do not apply to its kind stay NULL. */
typedef struct OncopropPlugin {
  size_t size; /* set by the caller, who zeroes the rest */

  /* Writes one JSON object. Help, validation and listings come from it.
   *
   *   name        lower-case letters, digits and hyphens
   *   version, summary, citation
   *   kind        "classifier" or "extractor"
   *   parameters  [{name, help, default, type, ...}], where type is one of
   *               "number" and "integer" (with min and max), "flag",
   *               "choice" (with choices) and "classifiers" (a list of names,
   *               or of objects with `plugin` and that plugin's settings)
   *   grid        classifiers: [{parameter: [values]}]; tuning tries every
   *               combination within each object
   *   inputs      extractors: [{name, help, required}]
   *   references  extractors: [{name, text_columns, one_row_per_gene}], how to
   *               read those inputs that are files of the user's reference
   *               folder. Such a table has `gene`, then float64 or text columns
   *   outputs     extractors: [{name, help, holds}], the tables besides
   *               `features`. `holds` may be left out; "tumours_set_aside" has
   *               the report list the table's `patient`s
   *   features    extractors: [{name, kind}], the columns of `features` to
   *               learn from; kind is "p_value" or "score"
   *   uses_labels extractors: true if it needs labels
   *   imports     importers: the method whose files it reads
   */
  OncopropStatus (*describe)(OncopropSink out);

  /* CLASSIFIERS. `features` has float64 columns without nulls; NaN is a
   * missing value. `training` has `row` (uint32, distinct rows of the prepared
   * features, in any order) and `label` (uint8: 1 for a positive, else 0). */

  /* Does the work that needs no labels, once for many fits. Anything else,
   * scaling included, must be learned from the training rows. */
  OncopropStatus (*prepare)(const OncopropCall *call, OncopropTable *features, void **prepared);
  void (*release_prepared)(void *prepared);

  /* The model must stay usable after `prepared` is released. */
  OncopropStatus (*fit)(const OncopropCall *call, const void *prepared, OncopropTable *training,
                        OncopropSettings settings, uint64_t seed, void **model);

  /* Optional, for tuning: what fit then predict would give on `validation`,
   * as one float64 column of scores for each of the `count` settings, with the
   * work that they have in common done once. */
  OncopropStatus (*search)(const OncopropCall *call, const void *prepared, OncopropTable *training,
                           const OncopropSettings *grid, size_t count, uint64_t seed,
                           OncopropTable *validation, OncopropTable *out);

  /* Scores any rows that have the training columns. `out` has two float64
   * columns: `score` (finite; higher is more like a positive) and
   * `probability` (0 to 1, never falling as the score rises). */
  OncopropStatus (*predict)(const OncopropCall *call, const void *model, OncopropTable *features, OncopropTable *out);

  /* `load` gives exactly the model that was saved. Its bytes come from a file:
   * check them, and answer ONCOPROP_BAD_INPUT if they are cut short. */
  OncopropStatus (*save)(const OncopropCall *call, const void *model, OncopropSink out);
  OncopropStatus (*load)(const OncopropCall *call, const uint8_t *bytes, size_t length, void **model);
  void (*release_model)(void *model);

  /* EXTRACTORS. */

  /* Takes the input tables, each named as in the description. An importer's
   * `files` has `name` (utf8) and `content` (large binary, as on disk). */
  OncopropStatus (*open)(const OncopropCall *call, OncopropTable *inputs, size_t count,
                         OncopropSettings settings, void **extractor);

  /* Adds the table `features` and any others. `features` has `gene` (utf8,
   * each gene once) first, the described float64 columns (null where a gene
   * was not tested), and whatever else users would want to read. A boolean
   * `called` marks the genes that the method itself would report. A P-value
   * NAME may have a float64 NAME_calibrated beside it, to call genes by.
   *
   * `labels` is NULL unless uses_labels is true. It has `gene` and `label`
   * (boolean), and lists the genes that need a value; a null label is one that
   * the plugin may not know. The host calls this once for each inner fold, and
   * takes a gene's value only from a call that hid the gene's label. */
  OncopropStatus (*extract)(const OncopropCall *call, const void *extractor, OncopropTable *labels,
                            uint64_t seed, OncopropTableSink out);
  void (*release_extractor)(void *extractor);
} OncopropPlugin;

/* Fills `out` with the library's plugin number `index`, counted from 0.
 * Returns ONCOPROP_NOT_FOUND past the last one. A library has 10 seconds to
 * list and describe all its plugins, each in less than 1 MiB. */
OncopropStatus oncoprop_plugin_entry(uint32_t abi_version, uint32_t index, OncopropPlugin *out);

#ifdef __cplusplus
}
#endif

#endif
