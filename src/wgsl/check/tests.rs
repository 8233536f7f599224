//! Each rule, with its place.
