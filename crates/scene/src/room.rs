//! The area that a picture will be shown in.

use kurbo::Size;

/// In pixels at natural size: a picture that is no larger reads well.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    pub width: f64,
    pub height: f64,
    /// On a phone, where figures stand under each other and the page scrolls.
    pub is_portrait: bool,
    /// Otherwise pins may be drawn closer, so that the picture fits.
    pub keeps_pins: bool,
}

impl Room {
    pub const LANDSCAPE: Self =
        Self { width: 925.0, height: 500.0, is_portrait: false, keeps_pins: false };
    pub const PORTRAIT: Self =
        Self { width: 400.0, height: 620.0, is_portrait: true, keeps_pins: false };
    /// For a model that is drawn on, or exported as its author placed it.
    pub const CANVAS: Self = Self { keeps_pins: true, ..Self::LANDSCAPE };

    pub fn aspect(self) -> f64 {
        self.width / self.height
    }

    /// For a figure that has this `share` of the width, beside others.
    pub fn beside(self, share: f64) -> Self {
        if self.is_portrait {
            self.above(share.max(0.7))
        } else {
            Self { width: self.width * share, ..self }
        }
    }

    /// For a figure that has this `share` of the height.
    pub fn above(self, share: f64) -> Self {
        Self { height: self.height * share, ..self }
    }

    /// How many times too large a picture is.
    pub(crate) fn excess(self, size: Size) -> f64 {
        (size.width / self.width).max(size.height / self.height)
    }
}
