//! A learned ranking's verdict, as the API gives it.

use oncoprop_base::RecordBatch;
use oncoprop_proto::{Calls, DataAdded, Verdict};
use oncoprop_report::Row;

/// From the one row of `verdict.parquet`.
pub fn verdict_message(table: RecordBatch) -> Verdict {
    let row = Row { table, place: 0 };
    let number = |name| row.cell(name).map(|_| row.number(name));
    Verdict {
        auprc: row.number("auprc"),
        chance: row.number("chance"),
        auprc_degree_matched: number("auprc_degree_matched"),
        baseline: row.text("baseline"),
        gap: row.number("gap"),
        gap_low: row.number("gap_low"),
        gap_high: row.number("gap_high"),
        headline: row.text("headline"),
        data_added: number("data_gap").map(|gap| DataAdded {
            auprc_without: row.number("auprc_without_data"),
            gap,
            gap_low: row.number("data_gap_low"),
            gap_high: row.number("data_gap_high"),
        }),
        calls: row.cell("calls").map(|_| Calls {
            text: row.text("calls"),
            called: row.count("called"),
            new_called: row.count("new_called"),
            new_supported: row.cell("new_supported").map(|_| row.count("new_supported")),
            estimated_precision: number("estimated_precision"),
        }),
    }
}
