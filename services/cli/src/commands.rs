//! One module for each command: its flags and what it does.

pub mod apply;
pub mod atlas;
pub mod check;
pub mod data;
pub mod demo;
pub mod embed;
pub mod explain;
pub mod extract;
pub mod plugins;
pub mod rank;
pub mod recipes;
pub mod runs;
pub mod serve;
pub mod worker;
