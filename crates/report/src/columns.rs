//! Tables as the page holds them: a list of names and columns, with numbers rounded.

use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_array::{Array, ArrayRef};
use oncoprop_base::{Error, RecordBatch, Result};
use rayon::prelude::*;

/// Leaves out the columns that the page has in another table.
pub fn json(table: &RecordBatch, left_out: &[&str], digits: usize) -> Result<String> {
    let schema = table.schema();
    let column = |index: usize| {
        let name = to_json(schema.field(index).name())?;
        Ok(format!("[{name},{}]", values(table.column(index), digits)?))
    };
    let columns = (0..table.num_columns()).into_par_iter();
    let columns = columns.filter(|&index| !left_out.contains(&schema.field(index).name().as_str())).map(column);
    Ok(format!("[{}]", columns.collect::<Result<Vec<_>>>()?.join(",")))
}

pub fn to_json(value: &impl serde::Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(Error::failed)
}

fn values(column: &ArrayRef, digits: usize) -> Result<String> {
    if let Some(numbers) = column.as_primitive_opt::<Float64Type>() {
        to_json(&numbers.iter().map(|x| x.map(|x| shortened(x, digits))).collect::<Vec<_>>())
    } else if let Some(counts) = column.as_primitive_opt::<Int64Type>() {
        to_json(&counts.iter().collect::<Vec<_>>())
    } else if let Some(flags) = column.as_boolean_opt() {
        to_json(&flags.values().iter().map(u8::from).collect::<Vec<_>>())
    } else if let Some(texts) = column.as_string_opt::<i32>() {
        to_json(&texts.iter().collect::<Vec<_>>())
    } else if let Some(lists) = column.as_list_opt::<i32>() {
        let (texts, bounds) = (lists.values().as_string::<i32>(), lists.value_offsets().windows(2));
        let list = |bounds: &[i32]| (bounds[0]..bounds[1]).map(|i| texts.value(i as usize)).collect::<Vec<_>>();
        to_json(&bounds.map(list).collect::<Vec<_>>())
    } else {
        Err(Error::failed(format!("the report cannot show a column of {}", column.data_type())))
    }
}

/// The number nearest to `x`'s first significant `digits`, which then prints in as few.
pub fn rounded(x: f64, digits: usize) -> f64 {
    let shift = (digits as i32 - 1).saturating_sub(x.abs().log10().floor() as i32);
    match shift {
        _ if x == 0.0 || !x.is_finite() => x,
        // Up to here a power of ten is exact.
        0..=22 => (x * 10f64.powi(shift)).round() / 10f64.powi(shift),
        _ => format!("{x:.*e}", digits - 1).parse().unwrap_or(x),
    }
}

/// As [`rounded`], but with further digits where the last but zeros would be a 5. The page rounds it again, and would
/// take that for a tie: 0.98947 must not become 0.9895, and then 0.990.
pub fn shortened(x: f64, digits: usize) -> f64 {
    let is_tie = |near: f64, digits: usize| {
        let shift = digits as f64 - 1.0 - near.abs().log10().floor();
        let mut whole = (near.abs() * 10f64.powf(shift / 2.0) * 10f64.powf(shift / 2.0)).round() as u64;
        while whole > 0 && whole.is_multiple_of(10) {
            whole /= 10;
        }
        whole % 10 == 5
    };
    let mut candidates = (digits..f64::DIGITS as usize).map(|digits| (rounded(x, digits), digits));
    candidates.find(|&(near, digits)| near == x || !is_tie(near, digits)).map_or(x, |(near, _)| near)
}

#[cfg(test)]
mod tests {
    use oncoprop_base::table::{self, of_flags, of_numbers, of_texts};

    use super::*;

    #[test]
    fn numbers_keep_their_leading_digits_at_any_size() {
        let p = [0.123_456, -98_765.0, 1.234_5e-300, 0.0, f64::NAN, 0.999_96];
        let columns = [("gene", of_texts(["a"; 6])), ("p", of_numbers(p)), ("called", of_flags([true; 6]))];
        assert_eq!(
            json(&table::new(columns).unwrap(), &["gene"], 3).unwrap(),
            r#"[["p",[0.123,-98800.0,1.23e-300,0.0,null,1.0]],["called",[1,1,1,1,1,1]]]"#
        );
    }

    #[test]
    fn rounding_a_shortened_number_gives_what_rounding_it_once_would() {
        assert_eq!([0.98947, 0.949_996, 0.25, 0.123_44].map(|x| shortened(x, 4)), [0.98947, 0.949_996, 0.25, 0.1234]);
        for x in (1..20_000).flat_map(|i| [1.0, 1e-30, -1e5].map(|scale| scale * f64::from(i) / 20_011.0)) {
            for decimals in 0..3 {
                assert_eq!(format!("{:.decimals$e}", shortened(x, 4)), format!("{x:.decimals$e}"), "{x}");
            }
        }
    }
}
