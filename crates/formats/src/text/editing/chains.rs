//! Taking a state or one arrow out of a line such as `a, b -> c -> d, e`, in as few lines as will do.

use crate::text::lexer::Name;
use crate::text::statement::Names;

type Chain<'n, 'a> = Vec<Vec<&'n Name<'a>>>;

/// What is left of `hops`, as the text of each chain.
pub(super) fn without_state(hops: &[Names], state: &str) -> Vec<String> {
    written(hops.windows(2).map(|link| vec![others(&link[0], state), others(&link[1], state)]))
}

/// Nothing, if `hops` has no such arrow.
pub(super) fn without_arrow(hops: &[Names], from: &str, to: &str) -> Option<Vec<String>> {
    let has = |link: &[Names]| named(&link[0], from).is_some() && named(&link[1], to).is_some();
    let links = hops.windows(2).flat_map(|link| {
        let [sources, targets] = [0, 1].map(|end| Vec::from_iter(&link[end]));
        match named(&link[0], from).filter(|_| has(link)) {
            None => vec![vec![sources, targets]],
            Some(source) => vec![
                vec![others(&link[0], from), targets],
                vec![vec![source], others(&link[1], to)],
            ],
        }
    });
    hops.windows(2).any(has).then(|| written(links))
}

fn named<'n, 'a>(hop: &'n [Name<'a>], state: &str) -> Option<&'n Name<'a>> {
    hop.iter().find(|name| name.as_str() == state)
}

pub(super) fn others<'n, 'a>(hop: &'n [Name<'a>], state: &str) -> Vec<&'n Name<'a>> {
    hop.iter().filter(|name| name.as_str() != state).collect()
}

pub(super) fn listed(names: &[&Name]) -> String {
    names.iter().map(|name| name.raw).collect::<Vec<_>>().join(", ")
}

/// Joins each link to the one before it, where that ends as it starts.
fn written<'n, 'a: 'n>(links: impl Iterator<Item = Chain<'n, 'a>>) -> Vec<String> {
    let mut chains: Vec<Vec<String>> = Vec::new();
    for link in links.filter(|link| link.iter().all(|hop| !hop.is_empty())) {
        let [sources, targets] = [0, 1].map(|end| listed(&link[end]));
        match chains.last_mut() {
            Some(chain) if chain.last() == Some(&sources) => chain.push(targets),
            _ => chains.push(vec![sources, targets]),
        }
    }
    chains.iter().map(|chain| chain.join(" -> ")).collect()
}
