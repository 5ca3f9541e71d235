//! Parameter values, and grids of them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Error, Result};

/// A value for each parameter. Those that a plugin receives are complete and in range.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings(pub BTreeMap<String, Value>);

impl Settings {
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.0.insert(name.into(), value.into());
        self
    }

    pub fn number(&self, name: &str) -> Result<f64> {
        self.get(name, Value::as_f64)
    }

    pub fn integer(&self, name: &str) -> Result<usize> {
        self.get(name, |value| value.as_u64()?.try_into().ok())
    }

    pub fn flag(&self, name: &str) -> Result<bool> {
        self.get(name, Value::as_bool)
    }

    pub fn choice(&self, name: &str) -> Result<&str> {
        self.get(name, Value::as_str)
    }

    /// The name and settings of each classifier in a list.
    pub fn classifiers(&self, name: &str) -> Result<Vec<(String, Settings)>> {
        self.get(name, Self::members)
    }

    pub(crate) fn members(list: &Value) -> Option<Vec<(String, Settings)>> {
        let member = |value: &Value| match value {
            Value::String(name) => Some((name.clone(), Self::default())),
            Value::Object(fields) => {
                let mut settings = Self(fields.clone().into_iter().collect());
                Some((settings.0.remove("plugin")?.as_str()?.into(), settings))
            }
            _ => None,
        };
        list.as_array()?.iter().map(member).collect()
    }

    fn get<'a, T>(&'a self, name: &str, read: impl Fn(&'a Value) -> Option<T>) -> Result<T> {
        let undescribed = || Error::failed(format!("the description has no parameter `{name}` of this type"));
        self.0.get(name).and_then(read).ok_or_else(undescribed)
    }
}

/// The values to try for each parameter.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Grid(pub BTreeMap<String, Vec<Value>>);

impl Grid {
    /// How many combinations there are, without making them.
    pub fn size(&self) -> usize {
        self.0.values().fold(1, |size, values| size.saturating_mul(values.len()))
    }

    /// Every combination. The last parameter, by name, varies fastest.
    pub fn points(&self) -> Vec<Settings> {
        self.0.iter().fold(vec![Settings::default()], |points, (name, values)| {
            points.iter().flat_map(|point| values.iter().map(|value| point.clone().with(name, value.clone()))).collect()
        })
    }
}
