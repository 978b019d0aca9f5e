//! Numbered items, each in at most one of some numbered lists. Moving one is O(1).

pub(super) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Node {
    list: u32,
    previous: u32,
    next: u32,
}

const LOOSE: Node = Node { list: NONE, previous: NONE, next: NONE };

pub(super) struct Lists {
    nodes: Vec<Node>,
    heads: Vec<u32>,
}

impl Lists {
    /// With room for this many lists, since growing leaves holes in the memory.
    pub fn new(items: usize, lists: usize) -> Self {
        Self { nodes: vec![LOOSE; items], heads: Vec::with_capacity(lists) }
    }

    pub fn add_item(&mut self) -> u32 {
        self.nodes.push(LOOSE);
        self.nodes.len() as u32 - 1
    }

    pub fn add_list(&mut self) -> u32 {
        self.heads.push(NONE);
        self.heads.len() as u32 - 1
    }

    #[inline]
    pub fn list_of(&self, item: u32) -> u32 {
        self.nodes[item as usize].list
    }

    #[inline]
    pub fn first(&self, list: u32) -> u32 {
        self.heads[list as usize]
    }

    #[inline]
    pub fn next(&self, item: u32) -> u32 {
        self.nodes[item as usize].next
    }

    pub fn items(&self, list: u32) -> impl Iterator<Item = u32> {
        let real = |item| (item != NONE).then_some(item);
        std::iter::successors(real(self.first(list)), move |&item| real(self.next(item)))
    }

    /// Returns the two that were its neighbours.
    #[inline]
    pub fn remove(&mut self, item: u32) -> [u32; 2] {
        let Node { list, previous, next } =
            std::mem::replace(&mut self.nodes[item as usize], LOOSE);
        if previous != NONE {
            self.nodes[previous as usize].next = next;
        } else if list != NONE {
            self.heads[list as usize] = next;
        }
        if next != NONE {
            self.nodes[next as usize].previous = previous;
        }
        [previous, next]
    }

    /// To the front of `list`. Returns the two that were its neighbours.
    #[inline]
    pub fn move_to(&mut self, item: u32, list: u32) -> [u32; 2] {
        let neighbours = self.remove(item);
        let next = std::mem::replace(&mut self.heads[list as usize], item);
        if next != NONE {
            self.nodes[next as usize].previous = item;
        }
        self.nodes[item as usize] = Node { list, previous: NONE, next };
        neighbours
    }
}
