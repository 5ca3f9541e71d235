//! A protein change, as HGVS, Oncotator or VEP's own columns write it.

const THREE_LETTER_CODES: [(&[u8; 3], u8); 22] = [
    (b"Ala", b'A'),
    (b"Arg", b'R'),
    (b"Asn", b'N'),
    (b"Asp", b'D'),
    (b"Cys", b'C'),
    (b"Gln", b'Q'),
    (b"Glu", b'E'),
    (b"Gly", b'G'),
    (b"His", b'H'),
    (b"Ile", b'I'),
    (b"Leu", b'L'),
    (b"Lys", b'K'),
    (b"Met", b'M'),
    (b"Phe", b'F'),
    (b"Pro", b'P'),
    (b"Sec", b'U'),
    (b"Ser", b'S'),
    (b"Thr", b'T'),
    (b"Trp", b'W'),
    (b"Tyr", b'Y'),
    (b"Val", b'V'),
    (b"Ter", b'*'),
];

/// Zero stands for "not known" in each field.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Change {
    /// The first residue affected.
    pub position: i32,
    pub residue: u8,
    /// Only for the substitution of one residue.
    pub new_residue: u8,
}

impl Change {
    /// Reads `p.G12D`, `p.Gly12Asp`, `p.G12=`, `p.K92fs`, `p.718_719insS` and the like.
    pub fn parse(text: &[u8]) -> Option<Self> {
        let text = match text {
            [b'p', b'.', rest @ ..] => rest,
            _ => text.windows(2).rposition(|pair| pair == b"p.").map_or(text, |at| &text[at + 2..]),
        };
        let text = text.strip_prefix(b"(").and_then(|text| text.strip_suffix(b")")).unwrap_or(text);
        let (before, rest) = text.split_at(text.iter().position(u8::is_ascii_digit)?);
        // Splice changes such as `e12-1` count exons, and `c.35G>A` counts bases. `p.%3D` is a VCF's `p.=`.
        if before.first().is_some_and(u8::is_ascii_lowercase) || before.ends_with(b"%") {
            return None;
        }
        let (position, after) = leading_number(rest)?;
        let residue = residue(before).0;
        let new_residue = match (after, self::residue(after)) {
            (b"=" | b"%3D", _) => residue,
            // Older annotators write a stop as X.
            (b"X", _) => b'*',
            (_, (new, rest)) if rest.is_empty() || rest.starts_with(b"ext") => new,
            _ => 0,
        };
        Some(Self { position, residue, new_residue })
    }

    /// Reads VEP's `Protein_position` (`12/189`) and `Amino_acids` (`G/D`).
    pub fn from_columns(position: &[u8], amino_acids: &[u8]) -> Option<Self> {
        let (position, _) = leading_number(position)?;
        let (residue, new_residue) = match amino_acids {
            [_] => (residue(amino_acids).0, residue(amino_acids).0),
            &[old, b'/', new] if old != b'-' => (residue(&[old]).0, residue(&[new]).0),
            other => (residue(other).0, 0),
        };
        Some(Self { position, residue, new_residue })
    }
}

#[inline]
fn leading_number(text: &[u8]) -> Option<(i32, &[u8])> {
    let (digits, rest) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let number = str::from_utf8(digits).ok()?.parse::<i32>().ok()?;
    (number > 0).then_some((number, rest))
}

#[inline(always)]
fn is_residue(letter: u8) -> bool {
    letter.is_ascii_uppercase() & (letter != b'X') & (letter != b'Z') | (letter == b'*')
}

/// The residue at the start of `text`, or 0, and what follows it.
#[inline(always)]
fn residue(text: &[u8]) -> (u8, &[u8]) {
    if let Some((code, rest)) = text.split_first_chunk::<3>()
        && code[1].is_ascii_lowercase()
        && let Some((_, letter)) = THREE_LETTER_CODES.iter().find(|(known, _)| *known == code)
    {
        return (*letter, rest);
    }
    match text {
        [letter, rest @ ..] if is_residue(*letter) => (*letter, rest),
        _ => (0, text),
    }
}
