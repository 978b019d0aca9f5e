//! The lecturer's page: a list of sheets, or one sheet to edit, print and mark.

mod goal;
mod links;
mod printing;
mod question;
mod workshop;

use leptos::prelude::*;
use leptos::task::spawn_local;
use protocol::{Audience, Catalogue, Failure, Publication, Request, Sheet};
use web_sys::HtmlElement;

use super::marking::{MarkTab, Marking};
use super::{points, total};
use crate::fields::{alert, select, single_click_button, text_field};
use crate::shelf::{Kept, shelf};
use crate::storage_notice::StorageNotice;
use crate::{host, storage};
use links::SheetLinks;
use workshop::Workshop;

const TABS: [&str; 3] = ["Questions", "Print", "Mark"];
const CREDITS: [(u8, &str); 3] = [(0, "nothing"), (50, "half its points"), (100, "all its points")];

#[derive(Clone, Copy)]
struct Desk {
    /// Where the sheet on the screen is saved. Nothing, while the list is shown.
    key: RwSignal<Option<String>>,
    sheet: RwSignal<Sheet>,
    /// The newest that the engine has made, and the sheet that it was made of.
    publication: RwSignal<Publication>,
    published_sheet: RwSignal<Option<Sheet>>,
    is_publishing: StoredValue<bool>,
    catalogue: RwSignal<Catalogue>,
    at_risk: RwSignal<bool>,
    complaint: RwSignal<Option<String>>,
}

pub fn sheets(home: HtmlElement) -> AnyView {
    let desk = Desk {
        key: RwSignal::default(),
        sheet: RwSignal::default(),
        publication: RwSignal::default(),
        published_sheet: RwSignal::default(),
        is_publishing: StoredValue::default(),
        catalogue: RwSignal::default(),
        at_risk: RwSignal::default(),
        complaint: RwSignal::default(),
    };
    let Desk { key, sheet, catalogue, at_risk, complaint, .. } = desk;
    let workshop = Workshop::new(desk);
    let marking = Marking::new(sheet, desk.select_link(|links| &links.lecturer_link));
    storage::guard(at_risk);
    storage::on_change(move || desk.follow_other_tab());
    Effect::new(move || {
        sheet.track();
        spawn_local(desk.publish());
    });
    spawn_local(async move {
        match host::ask(&Request::Catalogue).await {
            Ok(found) => catalogue.set(found),
            Err(failure) => return desk.complain(&failure),
        }
        host::remove_still(&home);
        window_event_listener(leptos::ev::popstate, move |_| spawn_local(desk.open_address()));
        desk.open_address().await;
    });
    let (is_ready, open) =
        (Memo::new(move |_| !catalogue.read().topics.is_empty()), Memo::new(move |_| key.get()));
    let content = move || {
        marking.clear();
        let is_open = open.with(Option::is_some);
        is_ready
            .get()
            .then(|| untrack(|| if is_open { desk.page(workshop, marking) } else { desk.list() }))
    };
    view! {
        <div class="prose wide desk">
            {alert(move || complaint.get())}
            {alert(move || at_risk.get().then(|| format!("{} The link under “Your own copy” holds the whole sheet: copy that to keep it.", storage::NOT_SAVED)))}
            {content}
            <StorageNotice has_work=desk.part(|sheet| !sheet.questions.is_empty()) />
        </div>
        {workshop.dialog()}
    }
    .into_any()
}

impl Desk {
    fn complain(self, failure: &Failure) {
        self.complaint.set(Some(failure.to_string()));
    }

    async fn open_address(self) {
        let key = host::fragment();
        if self.at_risk.get_untracked()
            && !window()
                .confirm_with_message("Your changes are not saved. Leave them?")
                .unwrap_or(true)
        {
            return host::remember(&self.key.get_untracked().unwrap_or_default(), true);
        }
        self.at_risk.set(false);
        if !key.is_empty() && !key.starts_with(Sheet::PREFIX) {
            self.key.set(None);
            return self.open_link(key, false).await;
        }
        let mut saved = storage::read::<Sheet>(&key);
        if let Some(sheet) = saved.take_if(|sheet| lacks_ids(sheet)) {
            match host::ask(&Request::AssignIds { sheet }).await {
                _ if host::fragment() != key => return,
                Ok(sheet) => saved = Some(sheet),
                Err(failure) => return self.complain(&failure),
            }
        }
        let missing = "That sheet is not saved in this browser. Open it from your own copy's link.";
        self.complaint.set((saved.is_none() && !key.is_empty()).then(|| missing.to_owned()));
        self.publication.set(Publication::default());
        self.published_sheet.set(None);
        self.key.set(saved.is_some().then_some(key));
        self.sheet.set(saved.unwrap_or_default());
    }

    async fn open_link(self, fragment: String, adds_history_entry: bool) {
        match host::ask::<Sheet>(&Request::OpenSheet { fragment }).await {
            Ok(sheet) if sheet.audience == Audience::Lecturer => {
                self.start(sheet, adds_history_entry);
            }
            Ok(_) => self.complain(&Failure::new(
                "This is a link for students, which cannot be edited or marked with. Use the link \
                 under “Your own copy”, on the computer where the sheet was set.",
            )),
            Err(failure) => self.complain(&failure),
        }
    }

    fn start(self, sheet: Sheet, adds_history_entry: bool) {
        let is_same = |key: &String| {
            storage::read::<Sheet>(key).is_some_and(|saved| has_same_content(&saved, &sheet))
        };
        let keys = storage::keys(Sheet::PREFIX);
        let known_key = keys.iter().find(|key| is_same(key)).cloned();
        let has_same_id =
            |key: &String| storage::read::<Sheet>(key).is_some_and(|saved| saved.id == sheet.id);
        let is_other_version = known_key.is_none() && keys.iter().any(has_same_id);
        let key = known_key.unwrap_or_else(|| storage::new_key(Sheet::PREFIX));
        host::remember(&key, adds_history_entry);
        let warning = "This browser has another version of this sheet, which may be newer. Both are \
                       under All sheets, where the one from this link comes first.";
        self.complaint.set(is_other_version.then(|| warning.to_owned()));
        self.key.set(Some(key));
        self.change(|old| *old = sheet);
    }

    /// Every change is saved at once, and another tab follows it, so neither works on an old sheet.
    fn change(self, change: impl FnOnce(&mut Sheet)) {
        self.sheet.update(change);
        self.key
            .get_untracked()
            .inspect(|key| self.at_risk.set(!storage::write(key, &*self.sheet.read_untracked())));
    }

    fn follow_other_tab(self) {
        let stored = self
            .key
            .get_untracked()
            .filter(|_| !self.at_risk.get_untracked())
            .and_then(|key| storage::read::<Sheet>(&key));
        stored
            .filter(|stored| !lacks_ids(stored) && *stored != *self.sheet.read_untracked())
            .into_iter()
            .for_each(|stored| self.sheet.set(stored));
    }

    /// One request runs at a time, on a worker of its own, so that neither earlier keystrokes nor
    /// previews delay the links.
    async fn publish(self) {
        if self.is_publishing.get_value() {
            return;
        }
        self.is_publishing.set_value(true);
        while !untrack(|| self.is_published()) {
            let sheet = self.sheet.get_untracked();
            let request = Request::Publish { sheet: sheet.clone() };
            let result = host::start(&host::json(&request), None, true, None).value().await;
            self.publication
                .set(result.inspect_err(|failure| self.complain(failure)).unwrap_or_default());
            self.published_sheet.set(Some(sheet));
        }
        self.is_publishing.set_value(false);
    }

    fn find_posed(self, question_id: &str) -> Option<protocol::Posed> {
        self.publication.read().questions.iter().find(|posed| posed.id == question_id).cloned()
    }

    fn is_published(self) -> bool {
        self.published_sheet.read().as_ref() == Some(&*self.sheet.read())
    }

    /// A link of the sheet as it is now. It is empty while it is being updated.
    fn select_link(self, select: fn(&Publication) -> &str) -> Memo<String> {
        Memo::new(move |_| {
            let publication = self.publication.read();
            if self.is_published() { select(&publication).to_owned() } else { String::new() }
        })
    }

    fn part<T: PartialEq + Send + Sync + 'static>(
        self,
        part: impl Fn(&Sheet) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        Memo::new(move |_| self.sheet.with(&part))
    }

    fn list(self) -> AnyView {
        let new = move || {
            let id = host::random_below(u32::MAX);
            let sheet = Sheet { id, title: "Problem sheet".into(), credit: 50, ..Sheet::default() };
            self.start(sheet, true);
        };
        let field = NodeRef::<leptos::html::Input>::new();
        let open = move |event: web_sys::SubmitEvent| {
            event.prevent_default();
            let fragment = field.get_untracked().map(|field| field.value()).unwrap_or_default();
            spawn_local(self.open_link(fragment, true));
        };
        view! {
            <h1>"Problem sheets"</h1>
            <p>"A sheet is a link. Students hand in a file of their moves, and the engine marks them again on this page. " <a href=host::site_url("teachers/")>"For teachers"</a> " has the details."</p>
            {homework_only()}
            <div class="buttons">{single_click_button("New sheet", "primary", new)}</div>
            <h2>"Your sheets"</h2>
            {shelf::<Sheet>(Trigger::new(), "None yet.")}
            <h2>"A sheet from another computer"</h2>
            <form class="copy-field" on:submit=open>
                <input type="text" required aria-label="The sheet's link" placeholder="The link of your own copy" node_ref=field />
                <button>"Open"</button>
            </form>
        }
        .into_any()
    }

    fn page(self, workshop: Workshop, marking: Marking) -> AnyView {
        let tab = RwSignal::new(0);
        let choice = move |(index, label): (usize, &'static str)| view! { <button aria-pressed=move || (tab.get() == index).to_string() on:click=move |_| tab.set(index)>{label}</button> };
        let content = move || {
            let tab = tab.get();
            untrack(|| match tab {
                0 => self.questions(workshop),
                1 => printing::printing(self.sheet),
                _ => view! { <MarkTab marking /> }.into_any(),
            })
        };
        view! {
            <div class="toolbar">
                <h1>{self.part(|sheet| sheet.title.clone())}</h1>
                <span class="standing">{self.part(|sheet| points(total(sheet)))}</span>
                <div class="actions">
                    <div class="switch" role="group" aria-label="Sheet">{TABS.into_iter().enumerate().map(choice).collect_view()}</div>
                    <a class="button" href="#">"All sheets"</a>
                </div>
            </div>
            {content}
        }
        .into_any()
    }

    fn questions(self, workshop: Workshop) -> AnyView {
        let feedback = [("now", "after each move"), ("later", "withheld until I release it")]
            .map(|(id, label)| (id.to_owned(), label.to_owned()));
        let credits = CREDITS.map(|(credit, label)| (credit.to_string(), label.to_owned()));
        let (count, withholds) =
            (self.part(|sheet| sheet.questions.len()), self.part(|sheet| sheet.withholds));
        view! {
            <div class="card form">
                {text_field("Title", 1, self.part(|sheet| sheet.title.clone()), move |title| self.change(|sheet| sheet.title = title))}
                {text_field("Introduction", 2, self.part(|sheet| sheet.introduction.clone()), move |words| self.change(|sheet| sheet.introduction = words))}
                <div class="controls">
                    {select("Feedback".into(), feedback.to_vec(), Memo::new(move |_| if withholds.get() { "later" } else { "now" }.to_owned()), move |id| self.change(|sheet| sheet.withholds = id == "later"))}
                    <div hidden=withholds>{select("A step after a mistake or hint earns".into(), credits.to_vec(), self.part(|sheet| sheet.credit.to_string()), move |credit| self.change(|sheet| sheet.credit = credit.parse().unwrap_or(0)))}</div>
                </div>
            </div>
            <For each=move || 0..count.get() key=|index| *index children=move |index| question::card(self, index, workshop) />
            {question::add_buttons(self, workshop)}
            <SheetLinks desk=self />
            {homework_only()}
        }
        .into_any()
    }
}

/// Whether `sheet` is as version 1 stored it.
fn lacks_ids(sheet: &Sheet) -> bool {
    sheet.questions.iter().any(|question| question.id.is_empty())
}

/// A link also holds the text of each generated exercise, which a saved sheet may lack.
fn has_same_content(saved: &Sheet, linked: &Sheet) -> bool {
    let remove_generated_texts = |sheet: &Sheet| {
        let mut sheet = sheet.clone();
        for question in &mut sheet.questions {
            if let protocol::Assignment::Generated { frozen, .. } = &mut question.task {
                *frozen = None;
            }
        }
        sheet
    };
    remove_generated_texts(saved) == remove_generated_texts(linked)
}

fn homework_only() -> AnyView {
    view! { <p class="message">"A student can run a task's model in the lab, and can edit the file. Sheets suit homework, not exams."</p> }.into_any()
}
