//! What the engine has to offer. The page builds its menus from this.

use serde::{Deserialize, Serialize};

use crate::Run;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Catalogue {
    pub topics: Vec<Topic>,
}

impl Catalogue {
    /// The topic of an activity such as `stutter/refine`.
    pub fn topic_of(&self, activity: &str) -> Option<&Topic> {
        self.topics.iter().find(|topic| topic.activities.iter().any(|entry| entry.id == activity))
    }

    pub fn examples(&self) -> impl Iterator<Item = &Example> {
        self.topics.iter().flat_map(|topic| &topic.examples)
    }

    pub fn exercises(&self) -> impl Iterator<Item = &Entry> {
        self.topics.iter().flat_map(|topic| &topic.exercises)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Topic {
    pub id: String,
    pub title: String,
    /// Where the topic's material comes from, in full.
    pub citations: Vec<String>,
    /// The text that a new model starts from.
    pub template: String,
    pub activities: Vec<Entry>,
    /// The options that keep their value from one activity to the next.
    pub shared_options: Vec<String>,
    /// The ids of the activities that compare the selected model with another.
    pub comparisons: Vec<String>,
    pub exercises: Vec<Entry>,
    /// The ids of the activities that exercises are done in.
    pub tasks: Vec<String>,
    pub examples: Vec<Example>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub id: String,
    pub title: String,
    pub summary: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Example {
    pub id: String,
    pub title: String,
    /// Its place in the topic's source, such as "slide 5.4-62".
    pub figure: Option<String>,
    pub standing: Standing,
    pub summary: String,
    pub run: Run,
}

impl Example {
    pub fn full_title(&self) -> String {
        match &self.figure {
            Some(figure) => format!("{} ({figure})", self.title),
            None => self.title.clone(),
        }
    }
}

/// How closely an example follows its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Standing {
    AsPrinted,
    Reconstructed,
    Illustration,
}

impl Standing {
    pub const ALL: [Self; 3] = [Self::AsPrinted, Self::Reconstructed, Self::Illustration];

    pub fn title(self) -> &'static str {
        match self {
            Self::AsPrinted => "as printed",
            Self::Reconstructed => "reconstructed",
            Self::Illustration => "illustration",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::AsPrinted => "The source's text fixes every detail.",
            Self::Reconstructed => "Built to meet every fact that the source's text states.",
            Self::Illustration => "Our own, in the spirit of the source.",
        }
    }
}
