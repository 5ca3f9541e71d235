//! The input layer as its users meet it: files in, tables and messages out.

mod accounting;
mod checks;
mod cohort;
mod containers;
mod damage;
mod folders;
mod genes;
mod labels;
mod layouts;
mod limits;
mod mutations;
mod networks;
mod real_data;
mod scores;
mod support;
mod text;
mod vcf;
