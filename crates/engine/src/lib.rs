//! The one dispatcher behind the site's worker and the JS package: JSON in, JSON out, no I/O.

mod coordination;
mod logic;
mod schedulers;
mod sequences;
mod source;
mod tasks;
mod timed;
mod wasm;

use labs::{Bytes, SheetService, Workbench};
use model::Report;
use protocol::{Failure, FigureResult, Progress, Request, grouped};
use serde::Serialize;

use source::Source;

#[derive(Default)]
pub struct Engine {
    workbench: Workbench,
    sheets: SheetService,
}

impl Engine {
    /// Answers one request. `source` stands in for the request's own, and is not kept.
    /// A download's answer is the file itself; every other is JSON.
    pub fn run(
        &mut self,
        request: &str,
        source: Option<Vec<u8>>,
        progress: &dyn Fn(Progress),
    ) -> Result<String, Failure> {
        let request = serde_json::from_str(request).map_err(|error| {
            let message = error.to_string();
            // The position is in JSON that the caller never wrote.
            let (cause, _) = message.rsplit_once(" at line ").unwrap_or((&message, ""));
            Failure::new(format!("The request is malformed: {cause}."))
        })?;
        let report: Report = &|event| progress(described(event));
        let mut source = Source::new(source);
        let result = dispatch(self, request, &mut source, report)?;
        Ok(source.append_summary(result))
    }
}

fn dispatch(
    Engine { workbench, sheets }: &mut Engine,
    request: Request,
    source: &mut Source,
    report: Report,
) -> Result<String, Failure> {
    let text = |text| json(FigureResult { text });
    match request {
        Request::Quotient(task) => tasks::quotient(task, source, report).map(json),
        Request::Check(task) => logic::check(task, source, report).map(json),
        Request::Ads(task) => sequences::ads(task, source, report),
        Request::Pds(task) => sequences::pds(task, source, report).map(json),
        Request::Apply(task) => schedulers::apply(task, source, report).map(json),
        Request::Relate(task) => schedulers::relate(task, source, report).map(json),
        Request::LocalSequences(task) => {
            coordination::local_sequences(task, source, report).map(json)
        }
        Request::Policy(task) => coordination::policy(task, source, report).map(json),
        Request::Refusals(task) => timed::refusals(task, source, report).map(json),
        Request::Conforms(task) => timed::conforms(task, source, report).map(json),
        Request::Convert(task) => tasks::convert(task, source, report).map(text),
        Request::Figure(task) => {
            let mut scratch = source.bytes.take().map(|bytes| {
                let mut scratch = Workbench::default();
                scratch.attach(Bytes { token: String::new(), bytes });
                scratch
            });
            let workbench = scratch.as_mut().unwrap_or(workbench);
            let input = &task.run.input;
            workbench.inspect_document(input, report, |document| source.summarize(input, document));
            workbench.figure(&task, report).map(text)
        }
        Request::Batch { activity, options, index } => {
            labs::batch(&activity, &options, index).map(json)
        }
        Request::Mark(task) => {
            let bytes = source.bytes.as_deref().unwrap_or(task.source.as_bytes());
            let file = formats::hand_in::read(bytes)?;
            sheets.mark(workbench, &formats::link::read_sheet(&task.sheet)?, &file, &task).map(json)
        }
        Request::Publish { sheet } => sheets.publish(workbench, &sheet).map(json),
        Request::OpenSheet { fragment } => {
            formats::link::read_sheet(&fragment).map(labs::assign_ids).map(json)
        }
        Request::AssignIds { sheet } => Ok(json(labs::assign_ids(sheet))),
        Request::Resume { sheet, name, saved, submitted } => {
            sheets.resume(workbench, &sheet, &name, &saved, &submitted).map(json)
        }
        Request::OpenSubmission { source } => formats::hand_in::read(source.as_bytes()).map(json),
        Request::Status { run, kind } => Ok(json(workbench.get_status(&run, &kind))),
        Request::Print { sheet, name } => sheets.print(workbench, &sheet, &name).map(json),
        Request::Judge { goal, source } => labs::judge(&goal, &source, report).map(json),
        Request::Catalogue => Ok(json(labs::catalogue())),
        Request::Open { fragment } => workbench.open(&fragment).map(json),
        Request::Address { link } => Ok(json(formats::link::write(&link))),
        Request::Show { link, portrait } => workbench.show(&link, portrait, report).map(json),
        Request::Gesture { input, gesture } => workbench.gesture(&input, &gesture).map(json),
        Request::Download { run, id } => workbench.download(&run, &id, report),
    }
}

fn json(value: impl Serialize) -> String {
    serde_json::to_string(&value).expect("answers have only string keys")
}

fn described(event: model::Progress) -> Progress {
    let (message, percent) = match event {
        model::Progress::Reading { bytes, total } => {
            ("Reading the file".to_owned(), Some((bytes as u64 * 100 / total as u64) as u8))
        }
        model::Progress::Composing { states } => {
            (format!("Composing: {} states so far", grouped(states)), None)
        }
        model::Progress::Solving => ("Solving".to_owned(), None),
        model::Progress::Answering => ("Writing the answer".to_owned(), None),
        model::Progress::Searching { percent } => ("Searching".to_owned(), Some(percent)),
        model::Progress::Refining { blocks } => {
            (format!("Refining: {} blocks so far", grouped(blocks)), None)
        }
    };
    Progress { message, percent }
}
