//! Whether a method's P-values are as uniform as they should be, given that few genes are drivers.

use serde::Serialize;

use crate::columns::rounded;

/// Calls come from the tail, so the check counts the P-values below this.
const TAIL: f64 = 0.001;
/// Drivers that are not yet known can add this many genes to the tail, or this share of the genes if that is more.
const NEW_DRIVERS: (f64, f64) = (50.0, 0.005);

#[derive(Serialize)]
pub struct Qq {
    name: String,
    tested: usize,
    /// The genes in the tail that are not known drivers, and how many chance puts there.
    small: usize,
    by_chance: f64,
    /// Whether chance and new drivers together cannot explain them.
    inflated: bool,
    /// Expected and observed −log10 P: every one of the smallest, and ever fewer of the rest.
    points: Vec<[f64; 2]>,
}

impl Qq {
    /// NaN is a gene that was not tested. None if no gene was.
    pub fn of(name: &str, p: &[f64], known: &[bool]) -> Option<Self> {
        let others = || p.iter().zip(known).filter(|&(p, known)| !known && !p.is_nan());
        let (small, others) = (others().filter(|&(&p, _)| p < TAIL).count(), others().count() as f64);
        let by_chance = TAIL * others;
        let inflated = small as f64 > by_chance + NEW_DRIVERS.0.max(NEW_DRIVERS.1 * others);

        let mut p: Vec<f64> = p.iter().filter(|p| !p.is_nan()).map(|p| p.clamp(1e-16, 1.0)).collect();
        p.sort_unstable_by(f64::total_cmp);
        let tested = Some(p.len()).filter(|&tested| tested > 0)?;
        let places = std::iter::successors(Some(0), |&i| (i + 1 < tested).then(|| (i + 1 + i / 25).min(tested - 1)));
        let point = |i: usize| [(i as f64 + 0.5) / tested as f64, p[i]].map(|p| rounded(0.0 - p.log10(), 3));
        Some(Self { name: name.into(), tested, small, by_chance, inflated, points: places.map(point).collect() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of `genes` P-values spread evenly up to `most`, the first `small` are made tiny, and the first `known` are known.
    fn check(genes: usize, most: f64, small: usize, known: usize) -> Qq {
        let p = |gene: usize| if gene < small { 1e-8 } else { most * (gene as f64 + 0.5) / genes as f64 };
        let p: Vec<f64> = (0..genes).map(p).chain([f64::NAN]).collect();
        Qq::of("", &p, &Vec::from_iter((0..=genes).map(|gene| gene < known))).unwrap()
    }

    #[test]
    fn even_p_values_follow_the_diagonal() {
        let qq = check(5000, 1.0, 0, 0);
        assert_eq!((qq.tested, qq.small, qq.by_chance, qq.inflated), (5000, 5, 5.0, false));
        assert!(qq.points.iter().all(|[x, y]| (x - y).abs() < 0.011));
        assert!(Qq::of("", &[f64::NAN], &[false]).is_none());
    }

    #[test]
    fn the_tail_decides_and_the_median_does_not() {
        assert!(check(18_000, 1.0, 400, 40).inflated);
        assert!(check(400, 1.0, 300, 40).inflated);
        // A test of promising genes alone has a low median, and calls none.
        assert!(!check(400, 0.3, 0, 0).inflated);
    }

    #[test]
    fn known_drivers_and_some_new_ones_are_no_inflation() {
        assert!(!check(18_000, 1.0, 400, 320).inflated);
    }
}
