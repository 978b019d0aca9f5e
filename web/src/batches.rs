//! Runs the batches that a scene asks for, with their progress and a button to stop and go on.

use leptos::prelude::*;
use protocol::{Failure, Request, Run};
use wasm_bindgen::JsCast;

use crate::host::{self, Pool};
use crate::session::Session;

pub fn batches(session: Session) -> AnyView {
    let wanted = session.part(|shown| shown.batches.clone());
    let (done, is_running) = (RwSignal::new(0u32), RwSignal::new(true));
    let pool = StoredValue::new_local(None::<Pool>);
    let on_update = StoredValue::new_local(host::callback(move |json| {
        let Ok((tally, count, running, failure)) =
            serde_json::from_slice::<(_, _, _, Failure)>(json.as_bytes())
        else {
            return;
        };
        session.tally.set(tally);
        done.set(count);
        is_running.set(running);
        if !failure.0.is_empty() {
            session.fail(&failure);
        }
    }));
    let close = move || pool.try_get_value().flatten().iter().for_each(Pool::close);
    Effect::new(move || {
        close();
        session.tally.maybe_update(|tally| !std::mem::take(tally).is_empty());
        pool.set_value(wanted.get().map(|batches| {
            let Run { activity, options, .. } = session.link.get_untracked().run;
            let request = host::json(&Request::Batch { activity, options, index: 0 });
            host::start_pool(
                &request,
                batches.count,
                on_update.read_value().as_ref().unchecked_ref(),
            )
        }));
    });
    on_cleanup(close);
    let count = move || wanted.get().map_or(0, |batches| batches.count);
    let toggle = move |_| {
        pool.get_value().iter().for_each(if is_running.get() { Pool::stop } else { Pool::resume })
    };
    view! {
        <div class="batches" hidden=move || wanted.with(Option::is_none)>
            <progress aria-label="Batches done" max=count value=done />
            <span>{move || format!("{}% done", 100 * done.get() / count().max(1))}</span>
            <button hidden=move || done.get() == count() on:click=toggle>{move || if is_running.get() { "Stop" } else { "Go on" }}</button>
        </div>
    }
    .into_any()
}
