//! The upper tail of a sum of many rare, whole-numbered scores.

/// Probabilities are kept below this by rescaling.
const LARGE: f64 = 1e100;

/// The chance that a sum reaches `observed`, if the score `s` occurs a Poisson number of times with mean
/// `intensities[s]`.
///
/// Panjer's recursion gives the distribution. The tail is summed directly, since one minus the rest would lose all
/// precision below 1e-13.
pub fn compound_poisson(intensities: &[f64], observed: usize) -> f64 {
    if observed == 0 {
        return 1.0;
    }
    // From the highest score down to 1, to line up with the latest probabilities.
    let kernel: Vec<f64> = intensities.iter().enumerate().skip(1).rev().map(|(s, mean)| s as f64 * mean).collect();
    let (width, mean): (usize, f64) = (kernel.len(), kernel.iter().sum());
    if mean <= 0.0 {
        return 0.0;
    }
    // The last `width` of these, times exp(log_scale), are the probabilities of the sums up to the current one.
    let mut recent = vec![0.0; width];
    recent[width - 1] = 1.0;
    let mut log_scale = -intensities[1..].iter().sum::<f64>();
    let (mut below, mut tail) = (1.0, 0.0);
    for sum in 1.. {
        let chance = dot(&kernel, &recent[recent.len() - width..]) / sum as f64;
        recent.push(chance);
        *(if sum < observed { &mut below } else { &mut tail }) += chance;
        // A tail that is not small is known without walking through it.
        if sum + 1 >= observed && tail == 0.0 && below.ln() + log_scale < -1e-6 {
            return -(below.ln() + log_scale).exp_m1();
        }
        if sum % width == 0 {
            recent.drain(..width);
            let block: f64 = recent.iter().sum();
            if sum as f64 > mean && block <= 1e-12 * tail {
                break;
            }
        }
        if chance > LARGE {
            recent.iter_mut().chain([&mut below, &mut tail]).for_each(|value| *value /= LARGE);
            log_scale += LARGE.ln();
        }
    }
    (tail.ln() + log_scale).exp().min(1.0)
}

/// With eight running sums, which the compiler can keep in vector registers.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{Discrete, DiscreteCDF, Poisson};

    use super::*;

    #[test]
    fn two_scores_match_a_direct_sum_far_into_the_tail() {
        for (twos, fives, observed) in
            [(0.3, 0.1, 1), (0.3, 0.1, 7), (0.3, 0.1, 300), (900.0, 2.0, 1800), (900.0, 2.0, 2500)]
        {
            let (of_twos, of_fives) = (Poisson::new(twos).unwrap(), Poisson::new(fives).unwrap());
            let rest = |needed: u64| if needed == 0 { 1.0 } else { of_twos.sf(needed.div_ceil(2) - 1) };
            let exact: f64 = (0..200).map(|k| of_fives.pmf(k) * rest(u64::saturating_sub(observed, 5 * k))).sum();
            let p = compound_poisson(&[4.0, 0.0, twos, 0.0, 0.0, fives], observed as usize);
            assert!((p / exact - 1.0).abs() < 1e-8, "{observed}: {p} is not {exact}");
        }
    }

    #[test]
    fn a_tail_too_small_to_hold_is_zero() {
        assert_eq!(compound_poisson(&[0.0, 0.01, 0.01], 1_000_000), 0.0);
    }
}
