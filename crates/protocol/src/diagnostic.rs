//! Messages about a user's input.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Error,
    Warning,
    /// Something that was assumed.
    Note,
}

/// A stretch of one line. All count from 1, columns in characters, and `end` is exclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Place {
    pub line: u32,
    pub column: u32,
    pub end: u32,
}

/// An edit that puts a mistake right: `text` replaces what is at `place`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Mend {
    pub label: String,
    pub place: Place,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub place: Option<Place>,
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub mend: Option<Box<Mend>>,
    /// True if the input is valid, and the error is that a search exhausted its budget.
    #[serde(rename = "budgetExhausted", skip_serializing_if = "std::ops::Not::not", default)]
    pub is_budget_exhausted: bool,
}

impl Diagnostic {
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self {
            severity,
            message: message.into(),
            place: None,
            mend: None,
            is_budget_exhausted: false,
        }
    }

    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    pub fn at(self, place: Place) -> Self {
        Self { place: Some(place), ..self }
    }

    pub fn mended(self, label: impl Into<String>, place: Place, text: impl Into<String>) -> Self {
        let mend = Mend { label: label.into(), place, text: text.into() };
        Self { mend: Some(Box::new(mend)), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// Why a request got no answer: at least one error.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure(pub Vec<Diagnostic>);

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Diagnostic::error(message).into()
    }

    /// For a task whose result has no verdict field. The JS package throws it as a `BudgetError`.
    pub fn budget_exhausted(message: impl Into<String>) -> Self {
        Diagnostic { is_budget_exhausted: true, ..Diagnostic::error(message) }.into()
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (index, diagnostic) in self.0.iter().enumerate() {
            out.write_str(if index == 0 { "" } else { "\n" })?;
            if let Some(place) = diagnostic.place {
                write!(out, "Line {}: ", place.line)?;
            }
            out.write_str(&diagnostic.message)?;
        }
        Ok(())
    }
}

impl std::error::Error for Failure {}
