//! Views that come and go from step to step, without leaving anything behind.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::reactive::graph::{Subscriber, ToAnySubscriber};

/// Leptos keeps a little of each row that has gone, until its list goes. So after this many changes, a list is made anew.
const RENEWAL: u32 = 200;

pub fn keyed(
    keys: Memo<Vec<String>>,
    draw: Arc<dyn Fn(String) -> AnyView + Send + Sync>,
) -> AnyView {
    let changes =
        Memo::new(move |before: Option<&u32>| keys.with(|_| before.map_or(0, |count| count + 1)));
    let generation = Memo::new(move |_| changes.get() / RENEWAL);
    let rows = move || {
        let (_, draw) = (generation.get(), draw.clone());
        view! { <For each=move || keys.get() key=String::clone children=move |key| draw(key) /> }
            .into_any()
    };
    rows.into_any()
}

/// A memo for a view that comes and goes. A plain one stays on its sources' lists after it has gone.
pub fn passing_memo<T: PartialEq + Send + Sync + 'static>(
    value: impl Fn() -> T + Send + Sync + 'static,
) -> Memo<T> {
    let memo = ArcMemo::new(move |_| value());
    let subscriber = memo.to_any_subscriber();
    on_cleanup(move || subscriber.clear_sources(&subscriber));
    memo.into()
}
