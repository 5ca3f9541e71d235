//! The network extractors, driven through the plugin ABI.

mod dendrix;
mod fln;
mod memo;
mod netbox;
mod netsig;
mod random_walk;
mod reach;
mod reference;
mod support;
mod surroundings;
