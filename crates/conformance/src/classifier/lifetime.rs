//! A model after its fit: on its own, saved, and damaged.

use oncoprop_plugin::Error;

use super::data::largest_gap;
use super::{Data, SEED, Subject};
use crate::verdict::{Verdict, ensure, given, unless_refused};

pub fn model_outlives_features(subject: &Subject) -> Verdict {
    let (data, test) = Data::pair()?;
    let prepared = subject.prepare(&data)?;
    let model = prepared.fit(&data.training(data.rows(), SEED), subject.settings, subject.host)?;
    let before = subject.predict(&model, &test)?;
    drop((prepared, data));
    // Other values of the same size are likely to land in the memory that was freed.
    let _overwrite = subject.prepare(&Data::pair()?.0.map(|_, _, x| 100.0 - x)?)?;
    let after = given("that the features were released", || Ok(subject.predict(&model, &test)?))?;
    ensure!(after == before, "its predictions changed once the features were released");
    Ok(())
}

pub fn save_and_load(subject: &Subject) -> Verdict {
    let (data, test) = Data::pair()?;
    let model = subject.fit(&data)?;
    let (expected, mut bytes) = (subject.predict(&model, &test)?, model.save(subject.host)?);
    drop(model);
    for case in ["a loaded model", "a model that was saved and loaded twice"] {
        let loaded = subject.plugin.load(&bytes, subject.host)?;
        // The bytes are only lent to `load`.
        bytes.fill(0);
        let found = subject.predict(&loaded, &test)?;
        ensure!(found == expected, "{case} has scores off by up to {:e}", largest_gap(&found.scores, &expected.scores));
        bytes = loaded.save(subject.host)?;
    }
    Ok(())
}

pub fn damaged_model(subject: &Subject) -> Verdict {
    let data = Data::pair()?.0;
    let bytes = subject.fit(&data)?.save(subject.host)?;
    let (size, load) = (bytes.len(), |bytes: &[u8]| subject.plugin.load(bytes, subject.host));
    for length in (0..4).map(|quarters| size * quarters / 4).filter(|&length| length < size) {
        given(format!("the first {length} of {size} bytes"), || {
            ensure!(unless_refused(load(&bytes[..length]))?.is_none(), "it loaded them");
            Ok(())
        })?;
    }
    // Without a checksum, a changed number cannot be told from the true one. So any answer but a panic will do.
    for place in (0..size.min(16)).chain((16..size).step_by(1 + size / 32)) {
        let mut changed = bytes.clone();
        changed[place] ^= 0x55;
        if let Err(Error::Failed(message)) = load(&changed).and_then(|model| subject.predict(&model, &data)) {
            ensure!(!message.contains("panicked: "), "given a change in byte {place} of {size}: {message}");
        }
    }
    Ok(())
}
