//! `merc-peer EQUIVALENCE FILE` prints the milliseconds that merc takes to read the file from memory
//! and partition it, and the number of blocks. Its quotient step is left out, since that is quadratic.

use std::time::Instant;

use merc_lts::{LTS, read_mcrl2_aut};
use merc_reduction::{branching_bisim_sigref, strong_bisim_sigref};
use merc_utilities::{MercError, Timing};

fn main() -> Result<(), MercError> {
    let arguments: Vec<_> = std::env::args().collect();
    let (equivalence, bytes) = (arguments[1].as_str(), std::fs::read(&arguments[2])?);
    let (timing, start) = (Timing::new(), Instant::now());
    let lts = read_mcrl2_aut(&bytes[..])?;
    let initial = lts.initial_state_index();
    let (_lts, partition) = match equivalence {
        "strong" => strong_bisim_sigref(lts, &timing),
        _ => {
            let (lts, _, partition) = branching_bisim_sigref(lts, initial, equivalence == "stutter-div", &timing);
            (lts, partition)
        }
    };
    println!("[{}, {}]", start.elapsed().as_secs_f64() * 1000.0, partition.num_of_blocks());
    Ok(())
}
