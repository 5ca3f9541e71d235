//! One sheet of an xlsx workbook as rows of text.

use std::io::BufReader;

use calamine::{DataRef, Reader as _, SheetType, SheetVisible, Xlsx};

use super::container::Container;
use super::record::Record;
use super::{header, vocabulary};
use crate::error::{listed, quoted};
use crate::source::Reader;
use crate::{Error, Result, Source, limits};

type Workbook = Xlsx<BufReader<Box<dyn Reader>>>;

/// Takes the sheet that is named, or the only one with content, or the only one whose header names genes.
pub(super) fn open(source: &Source, wanted: Option<&str>) -> Result<Container> {
    let name = source.name();
    let mut workbook = Xlsx::new(BufReader::new(source.reader()?)).map_err(|error| Error::damaged(name, error))?;
    let is_wanted = |sheet: &str| wanted.is_some_and(|wanted| wanted.eq_ignore_ascii_case(sheet));
    let mut candidates = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ == SheetType::WorkSheet && (sheet.visible == SheetVisible::Visible || is_wanted(&sheet.name)) {
            let start = rows(name, &mut workbook, &sheet.name, header::SEARCHED_ROWS)?;
            if !start.is_empty() {
                let names_genes = start.iter().any(|row| row.iter().any(vocabulary::names_genes));
                candidates.push((sheet.name, names_genes));
            }
        }
    }
    let is_chosen = |(sheet, names_genes): &&(String, bool)| {
        candidates.len() == 1 || if wanted.is_some() { is_wanted(sheet) } else { *names_genes }
    };
    let [(sheet, _)] = candidates.iter().filter(is_chosen).collect::<Vec<_>>()[..] else {
        if candidates.is_empty() {
            return Err(Error::new(name, "the workbook is empty", "Check that this is the right file"));
        }
        let sheets = listed(candidates.iter().map(|(sheet, _)| quoted(sheet)), 20);
        return Err(Error::new(
            name,
            format!("the workbook has the sheets {sheets}"),
            "Choose one of them with --sheet",
        ));
    };
    let records = rows(name, &mut workbook, sheet, usize::MAX)?;
    Ok(Container {
        records: Box::new(records.into_iter()),
        format: format!("xlsx sheet {}", quoted(sheet)),
        columns: None,
    })
}

/// Reads cell by cell, because a sheet's stated size may be far larger than its content.
fn rows(name: &str, workbook: &mut Workbook, sheet: &str, most: usize) -> Result<Vec<Record>> {
    let damaged = |error| Error::damaged(name, error);
    let mut cells = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    let mut records = Vec::new();
    let mut record = Record::default();
    let (mut cell_count, mut byte_count) = (0, 0);
    while records.len() < most
        && let Some(cell) = cells.next_cell().map_err(damaged)?
    {
        let text = as_text(cell.get_value());
        let (row, column) = cell.get_position();
        let (line, column) = (row.saturating_add(1), column as usize);
        if text.is_empty() {
            continue;
        }
        if line != record.line {
            records.extend(Some(std::mem::take(&mut record)).filter(|record| record.line > 0));
            record.line = line;
        }
        if column < record.cells.len() || column >= limits::COLUMNS {
            return Err(Error::damaged(name, "a cell is out of place").at(line));
        }
        cell_count += column + 1 - record.cells.len();
        byte_count += text.len() as u64;
        if cell_count > limits::CELLS {
            return Err(limits::exceeded(name, limits::CELLS, "cells"));
        }
        if byte_count > limits::IN_MEMORY_BYTES {
            return Err(limits::too_large(name, limits::IN_MEMORY_BYTES, "the unpacked workbook"));
        }
        record.cells.resize(column, (0, 0));
        record.push(&text);
    }
    records.extend(Some(record).filter(|record| record.line > 0));
    Ok(records)
}

fn as_text(value: &DataRef<'_>) -> String {
    match value {
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) if number.fract() == 0.0 => number.to_string(),
        // With an exponent, 1.234 cannot be taken for a thousand in a sheet that also has decimal commas as text.
        DataRef::Float(number) => format!("{number:e}"),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Bool(flag) => flag.to_string(),
        DataRef::DateTime(date) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}")
        }
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}
