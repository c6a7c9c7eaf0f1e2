//! N queens on the engine, checked against its known counts (OEIS A000170).
//!
//! Run it with `cargo run --release --example queens`.

use knightsweep::engine::{self, Context, Options, Problem};

struct Queens(u32);

/// The columns that the queens so far attack in the next row, along each kind of line.
#[derive(Clone, Copy, Default)]
struct Attacks {
    straight: u32,
    leftward: u32,
    rightward: u32,
}

impl Attacks {
    fn with_queen(self, column: u32) -> Self {
        let queen = 1 << column;
        Self {
            straight: self.straight | queen,
            leftward: (self.leftward | queen) << 1,
            rightward: (self.rightward | queen) >> 1,
        }
    }
}

impl Problem for Queens {
    /// The column of the queen in the next row.
    type Fact = u32;
    type Solution = Vec<u32>;

    fn identity(&self) -> String {
        format!("{} queens", self.0)
    }

    fn run(&self, placed: &[u32], cx: &mut Context<u32, Vec<u32>>) {
        let root =
            placed.iter().fold(Attacks::default(), |attacks, &column| attacks.with_queen(column));
        cx.depth_first(root, |attacks, visit| {
            if attacks.straight.count_ones() == self.0 {
                visit.solution(|later| [placed, later].concat());
            }
            let attacked = attacks.straight | attacks.leftward | attacks.rightward;
            for column in (0..self.0).filter(|column| attacked >> column & 1 == 0) {
                visit.child(column, attacks.with_queen(column));
            }
        });
    }
}

fn main() -> Result<(), engine::Error> {
    // `options.journal`, `options.shard` and `options.observer` work here too.
    let options = Options::default();
    for (size, known) in (1..).zip([1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14_200]) {
        let outcome = engine::count(&Queens(size), &options)?;
        println!("{size:2} queens: {:5} solutions, {} nodes", outcome.count(), outcome.nodes());
        assert!(outcome.is_exhaustive() && outcome.count() == known);
    }
    Ok(())
}

#[test]
fn the_counts_are_the_known_ones() -> Result<(), engine::Error> {
    main()
}
