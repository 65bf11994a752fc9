//! A session that outlives a runaway loop, with its output streamed.
//!
//!     cargo run --release --example session

use fuelbox::{Error, Policy, Request, Sandbox};

fn main() -> Result<(), Error> {
    let mut policy = Policy::default();
    policy.limits.fuel = 100_000_000;
    let mut session = Sandbox::new(policy)?.session();

    for source in ["orders = [250.0, 180.0, 90.0]", "while True: orders[0] += 1", "print(orders)"] {
        println!(">>> {source}");
        let request = Request::new(source).on_output(|_, bytes| print!("{}", String::from_utf8_lossy(bytes)));
        if let Some(problem) = session.run(request)?.error {
            println!("{}", problem.message);
        }
    }
    println!("{} fuel in all", session.usage().fuel);
    Ok(())
}
