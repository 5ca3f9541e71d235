/*
 * An oncoprop classifier in plain C99: Fisher's linear discriminant, with the
 * columns taken to be independent.
 *
 *   cc -shared -fPIC -O2 -I plugins/sdk/include classifier.c -o fisher_score.so -lm
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "oncoprop_plugin.h"

/* A value counts for at most this many standard deviations. */
#define LIMIT 5.0

typedef struct Term {
  double centre, spread, weight;
} Term;

typedef struct Model {
  uint64_t width;
  double prior; /* the log odds of a positive, before any column is read */
  Term terms[];
} Model;

static size_t model_size(uint64_t width) { return sizeof(Model) + width * sizeof(Term); }

static void put(OncopropSink sink, const char *text) { sink.write(sink.context, (const uint8_t *)text, strlen(text)); }

static OncopropStatus fail(const OncopropCall *call, OncopropStatus status, const char *message) {
  put(call->error, message);
  return status;
}

/* READING ARROW TABLES */

/* The values of a column without nulls, each `size` bytes long. */
static const void *column(const struct ArrowArray *table, int64_t index, size_t size) {
  const struct ArrowArray *child = table->children[index];
  return table->length ? (const char *)child->buffers[1] + (table->offset + child->offset) * size : NULL;
}

static const void *named_column(const OncopropTable *table, const char *name, size_t size) {
  for (int64_t j = 0; j < table->schema.n_children; j++)
    if (strcmp(table->schema.children[j]->name, name) == 0) return column(&table->array, j, size);
  return NULL;
}

/* WRITING ONE. Arrow lets the receiver move a child out, so each owns its memory. */

typedef struct Schemas {
  struct ArrowSchema children[2], *pointers[2];
} Schemas;

typedef struct Arrays {
  struct ArrowArray children[2], *pointers[2];
  const void *validity;
} Arrays;

typedef struct Numbers {
  const void *buffers[2];
  double values[];
} Numbers;

static void release_schema(struct ArrowSchema *schema) {
  for (int64_t j = 0; j < schema->n_children; j++)
    if (schema->children[j]->release) schema->children[j]->release(schema->children[j]);
  free(schema->private_data);
  schema->release = NULL;
}

static void release_array(struct ArrowArray *array) {
  for (int64_t j = 0; j < array->n_children; j++)
    if (array->children[j]->release) array->children[j]->release(array->children[j]);
  free(array->private_data);
  array->release = NULL;
}

/* Makes the columns `score` and `probability`, and points `values` at them. Returns 0 if memory runs out. */
static int new_predictions(int64_t rows, OncopropTable *out, double *values[2]) {
  static const char *const names[2] = {"score", "probability"};
  size_t size = sizeof(Numbers) + rows * sizeof(double);
  Schemas *schemas = malloc(sizeof *schemas);
  Arrays *arrays = malloc(sizeof *arrays);
  Numbers *numbers[2] = {malloc(size), malloc(size)};
  if (!schemas || !arrays || !numbers[0] || !numbers[1]) {
    free(schemas), free(arrays), free(numbers[0]), free(numbers[1]);
    return 0;
  }
  for (int j = 0; j < 2; j++) {
    numbers[j]->buffers[0] = NULL;
    numbers[j]->buffers[1] = values[j] = numbers[j]->values;
    schemas->children[j] = (struct ArrowSchema){.format = "g", .name = names[j], .release = release_schema};
    arrays->children[j] = (struct ArrowArray){.length = rows, .n_buffers = 2, .buffers = numbers[j]->buffers,
                                              .release = release_array, .private_data = numbers[j]};
    schemas->pointers[j] = &schemas->children[j];
    arrays->pointers[j] = &arrays->children[j];
  }
  arrays->validity = NULL;
  out->schema = (struct ArrowSchema){.format = "+s", .name = "", .n_children = 2, .children = schemas->pointers,
                                     .release = release_schema, .private_data = schemas};
  out->array = (struct ArrowArray){.length = rows, .n_buffers = 1, .buffers = &arrays->validity, .n_children = 2,
                                   .children = arrays->pointers, .release = release_array, .private_data = arrays};
  return 1;
}

/* THE METHOD */

/* Learns one column. The centre lies midway between the classes' means. */
static Term learn(const double *x, const uint32_t *rows, const uint8_t *labels, int64_t count, double shrinkage) {
  double n[2] = {0, 0}, mean[2] = {0, 0}, squares = 0;
  for (int64_t i = 0; i < count; i++) {
    double value = x[rows[i]], step = value - mean[labels[i]];
    if (!isfinite(value)) continue;
    mean[labels[i]] += step / ++n[labels[i]];
    squares += step * (value - mean[labels[i]]);
  }
  /* A little of the gap is added, so that a column that splits the classes exactly still has a spread. */
  double gap = mean[1] - mean[0], spread = sqrt(squares / (n[0] + n[1]) + 0.01 * gap * gap);
  if (!n[0] || !n[1] || !isnormal(spread)) return (Term){0, 1, 0};
  return (Term){mean[0] + gap / 2, spread, copysign(fmax(fabs(gap) / spread - shrinkage, 0), gap)};
}

/* A missing value is no evidence either way. */
static double evidence(Term term, double value) {
  return isnan(value) ? 0 : term.weight * fmax(-LIMIT, fmin(LIMIT, (value - term.centre) / term.spread));
}

/* THE PLUGIN */

static OncopropStatus describe(OncopropSink out) {
  put(out, "{\"name\": \"fisher-score\", \"version\": \"1.0\", \"kind\": \"classifier\","
           " \"summary\": \"Fisher's linear discriminant with independent columns\","
           " \"parameters\": [{\"name\": \"shrinkage\", \"type\": \"number\", \"default\": 0, \"min\": 0, \"max\": 10,"
           "   \"help\": \"Take this many standard deviations off the gap between the classes in each column\"}],"
           " \"grid\": [{\"shrinkage\": [0, 0.25, 0.5]}]}");
  return ONCOPROP_OK;
}

/* There is nothing to work out without labels, so this only keeps the array, by moving it. */
static OncopropStatus prepare(const OncopropCall *call, OncopropTable *features, void **prepared) {
  struct ArrowArray *kept = malloc(sizeof *kept);
  if (!kept) return fail(call, ONCOPROP_FAILED, "out of memory");
  *kept = features->array;
  features->array.release = NULL;
  *prepared = kept;
  return ONCOPROP_OK;
}

static void release_prepared(void *prepared) {
  struct ArrowArray *kept = prepared;
  kept->release(kept);
  free(kept);
}

static OncopropStatus fit(const OncopropCall *call, const void *prepared, OncopropTable *training,
                          OncopropSettings settings, uint64_t seed, void **out) {
  const struct ArrowArray *features = prepared;
  const uint32_t *rows = named_column(training, "row", sizeof *rows);
  const uint8_t *labels = named_column(training, "label", sizeof *labels);
  int64_t count = training->array.length, positives = 0;
  double shrinkage = 0;
  (void)seed; /* nothing here is random */
  for (size_t i = 0; i < settings.count; i++)
    if (strcmp(settings.items[i].name, "shrinkage") == 0) shrinkage = settings.items[i].number;
  for (int64_t i = 0; i < count; i++) positives += labels[i];

  Model *model = malloc(model_size(features->n_children));
  if (!model) return fail(call, ONCOPROP_FAILED, "out of memory");
  model->width = features->n_children;
  model->prior = log((positives + 1.0) / (count - positives + 1.0));
  for (int64_t j = 0; j < features->n_children; j++) {
    if (call->host->cancelled(call->host->context)) {
      free(model);
      return fail(call, ONCOPROP_CANCELLED, "cancelled");
    }
    model->terms[j] = learn(column(features, j, sizeof(double)), rows, labels, count, shrinkage);
  }
  *out = model;
  return ONCOPROP_OK;
}

static OncopropStatus predict(const OncopropCall *call, const void *fitted, OncopropTable *features,
                              OncopropTable *out) {
  const Model *model = fitted;
  int64_t rows = features->array.length;
  double *values[2];
  if ((uint64_t)features->array.n_children != model->width)
    return fail(call, ONCOPROP_BAD_INPUT, "the model was fitted on another number of columns");
  if (!new_predictions(rows, out, values)) return fail(call, ONCOPROP_FAILED, "out of memory");

  double *score = values[0], *probability = values[1];
  for (int64_t i = 0; i < rows; i++) score[i] = model->prior;
  for (uint64_t j = 0; j < model->width; j++) {
    const double *x = column(&features->array, j, sizeof *x);
    for (int64_t i = 0; i < rows; i++) score[i] += evidence(model->terms[j], x[i]);
  }
  for (int64_t i = 0; i < rows; i++) probability[i] = 1 / (1 + exp(-score[i]));
  return ONCOPROP_OK;
}

/* The bytes are in this processor's order. */
static OncopropStatus save(const OncopropCall *call, const void *model, OncopropSink out) {
  (void)call;
  out.write(out.context, model, model_size(((const Model *)model)->width));
  return ONCOPROP_OK;
}

static OncopropStatus load(const OncopropCall *call, const uint8_t *bytes, size_t length, void **model) {
  uint64_t width = 0;
  if (length >= sizeof width) memcpy(&width, bytes, sizeof width);
  if (width > length || model_size(width) != length) return fail(call, ONCOPROP_BAD_INPUT, "the saved model is damaged");
  void *copy = malloc(length);
  if (!copy) return fail(call, ONCOPROP_FAILED, "out of memory");
  *model = memcpy(copy, bytes, length);
  return ONCOPROP_OK;
}

OncopropStatus oncoprop_plugin_entry(uint32_t abi_version, uint32_t index, OncopropPlugin *out) {
  if (abi_version != ONCOPROP_ABI_VERSION) return ONCOPROP_WRONG_VERSION;
  if (index > 0) return ONCOPROP_NOT_FOUND;
  out->describe = describe;
  out->prepare = prepare;
  out->release_prepared = release_prepared;
  out->fit = fit;
  out->predict = predict;
  out->save = save;
  out->load = load;
  out->release_model = free;
  return ONCOPROP_OK;
}
