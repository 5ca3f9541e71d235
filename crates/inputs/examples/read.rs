//! Reads inputs and prints their reports, for the benchmark and for trying a file:
//! `read [--tables] --ROLE PATH... [--ROLE PATH...]`. With `--tables` it prints what was read instead.

use std::error::Error;
use std::process::ExitCode;
use std::time::Instant;

use arrow_cast::display::array_value_to_string;
use oncoprop_inputs::{Options, Role, Study, is_p_value, sources};

fn main() -> ExitCode {
    run().map(|()| ExitCode::SUCCESS).unwrap_or_else(|error| {
        eprintln!("{error}");
        ExitCode::from(2)
    })
}

fn run() -> Result<(), Box<dyn Error>> {
    let start = Instant::now();
    let (mut inputs, mut role, mut print_tables) = (Vec::new(), Role::Mutations, false);
    for argument in std::env::args().skip(1) {
        match argument.strip_prefix("--") {
            Some("tables") => print_tables = true,
            Some(name) => role = name.parse()?,
            None => inputs.extend(sources(role, &[argument.into()])?.0.into_iter().map(|source| (role, source))),
        }
    }
    let study = Study::read(inputs, &Options::default())?;
    let seconds = start.elapsed().as_secs_f64();
    study.notes().iter().for_each(|note| eprintln!("{note}"));
    if print_tables {
        return print(&study);
    }
    for report in study.reports() {
        println!("{}\t{}\t{}\t{}\t{}", report.name, report.format, report.rows_read, report.rows_used, report.genes);
    }
    println!("{seconds:.4}");
    Ok(())
}

fn print(study: &Study) -> Result<(), Box<dyn Error>> {
    let tables = [&study.scores, &study.features, &study.mutations, &study.gene_sets];
    for table in study.networks.iter().chain(tables.into_iter().flatten()) {
        println!("P-values: {}", table.schema().fields().iter().filter(|field| is_p_value(field)).count());
        for row in 0..table.num_rows() {
            let cells = table.columns().iter().map(|column| array_value_to_string(column, row));
            println!("{}", cells.collect::<Result<Vec<_>, _>>()?.join("\t"));
        }
    }
    study.labels.iter().flatten().for_each(|gene| println!("{gene}"));
    Ok(())
}
