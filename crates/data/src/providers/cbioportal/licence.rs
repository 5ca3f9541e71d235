//! The terms of one study. The datahub's own are the ODbL, but a study may state others, in either of two places.

const DATAHUB: &str = "ODbL";
const MOST_CHARACTERS: usize = 400;
/// `commercial` alone will not do: descriptions tell of commercial kits and panels.
const LIMITS: [&str; 7] = [
    "commercial use",
    "commercial purpose",
    "non-commercial",
    "noncommercial",
    "by-nc",
    "research use",
    "academic use",
];

/// One line, from the study's description and its `LICENSE` file, which is kept whole beside the tables.
pub fn of(description: &str, file: Option<&str>) -> String {
    let says = |sentence: &str, words: &[&str]| words.iter().any(|word| sentence.to_lowercase().contains(word));
    let restricts = |sentence: &str| says(sentence, &LIMITS);
    let mut terms = sentences(description);
    terms.retain(|sentence| restricts(sentence) || says(sentence, &["license", "licence", "terms of use"]));

    let file = sentences(file.unwrap_or_default());
    let is_usual = file.first().is_some_and(|first| first.contains(DATAHUB)) && !file.iter().any(|it| restricts(it));
    let own =
        file.into_iter().enumerate().filter(|(place, sentence)| !is_usual && (*place == 0 || restricts(sentence)));
    terms.extend(own.map(|(_, sentence)| sentence).filter(|sentence| !terms.contains(sentence)).collect::<Vec<_>>());
    if terms.is_empty() {
        return DATAHUB.into();
    }
    let shorten = |sentence: &String| match sentence.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}…", &sentence[..end]),
        None => sentence.clone(),
    };
    terms.iter().take(3).map(shorten).collect::<Vec<_>>().join(". ")
}

/// Without HTML's tags, control characters or final full stops.
fn sentences(text: &str) -> Vec<String> {
    let mut pieces = text.split('<');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        // An address between angle brackets is no tag, and neither is `n < 5`.
        let is_tag =
            |tag: &str| tag.starts_with(|c: char| c == '/' || c.is_ascii_alphabetic()) && !tag.starts_with("http");
        plain += piece.split_once('>').filter(|(tag, _)| is_tag(tag)).map_or(piece, |(_, rest)| rest);
    }
    let words: Vec<&str> =
        plain.split(|c: char| c.is_whitespace() || c.is_control()).filter(|it| !it.is_empty()).collect();
    let sentences = words.split_inclusive(|word| word.ends_with('.'));
    sentences.map(|words| words.join(" ").trim_end_matches('.').to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_studys_own_terms_go_before_the_datahubs() {
        let usual = "The data are available under the ODC Open Database License (ODbL): you are free to share.\n";
        assert_eq!([of("23 tumours on a commercial panel.", Some(usual)), of("", None)], ["ODbL", "ODbL"]);
        let linked = r#"Exomes. It is under the <a href="https://x.org/a">CC BY-NC 4.0 license</a>. Ask us."#;
        assert_eq!(of(linked, Some(usual)), "It is under the CC BY-NC 4.0 license");
        let own = "Terms of\nthe Institute\u{1b}. Cite us. No commercial use.";
        assert_eq!(of("Exomes.", Some(own)), "Terms of the Institute . No commercial use");
    }
}
