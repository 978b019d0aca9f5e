//! Which format can hold which kind of model.

use model::{Model, TransitionSystem};
use protocol::{Failure, Format};

use crate::output_size::{check_machine_size, check_system_size};
use crate::{aut, dot, kiss2, text};

/// How an `.aut` file writes a silent step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SilentLabel {
    #[default]
    Tau,
    /// As CADP does.
    I,
}

pub fn write(model: &Model, format: Format) -> Result<String, Failure> {
    match (model, format) {
        (Model::System(system), _) => write_system(system, format, SilentLabel::Tau),
        (Model::Timed(_), Format::Aut | Format::Kiss2) => {
            Err(Failure::new("This format has no clocks. Choose model text or DOT."))
        }
        (Model::Probabilistic(_), Format::Aut | Format::Kiss2) => {
            Err(Failure::new("This format has no probabilities. Choose model text or DOT."))
        }
        (Model::Timed(model), _) => write_listing(text::list_timed(model), format),
        (Model::Probabilistic(model), _) => write_listing(text::list_probabilistic(model), format),
        (Model::Machine(machine), _) => {
            check_machine_size(machine, format)?;
            match format {
                Format::Model => Ok(text::write_machine(machine)),
                Format::Kiss2 => Ok(kiss2::write(machine)),
                Format::Dot => Ok(dot::write_machine(machine)),
                Format::Aut => aut::write(&machine.as_system(true), SilentLabel::Tau),
            }
        }
    }
}

fn write_listing(listing: text::Listing, format: Format) -> Result<String, Failure> {
    check_system_size(listing.system, format)?;
    Ok(if format == Format::Dot { dot::write_listing(listing) } else { listing.into_text() })
}

pub fn write_system(
    system: &TransitionSystem,
    format: Format,
    silent_label: SilentLabel,
) -> Result<String, Failure> {
    check_system_size(system, format)?;
    match format {
        Format::Model => Ok(text::write(system)),
        Format::Aut => aut::write(system, silent_label),
        Format::Dot => Ok(dot::write_system(system)),
        Format::Kiss2 => Err(Failure::new("A KISS2 file holds only mealy models.")),
    }
}

/// Each action's name in a file. A visible action whose name would read back as silent is primed.
pub(crate) fn written_actions(
    system: &TransitionSystem,
    reads_silent: impl Fn(&str) -> bool,
) -> Vec<String> {
    let taken = |name: &str| system.actions.iter().any(|action| action == name);
    let visible = system.actions[1..].iter().map(|name| match reads_silent(name) {
        true => model::fresh_name(name, taken),
        false => name.clone(),
    });
    std::iter::once("tau".to_owned()).chain(visible).collect()
}
