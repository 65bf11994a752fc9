#[path = "../../benches/soak/jobs.rs"]
mod jobs;

use std::thread;
use std::time::Duration;

use fuelbox::Policy;

#[test]
fn no_run_shows_through_another_however_it_ended() {
    let soak = jobs::Soak::new(Policy::default());
    thread::scope(|scope| {
        for half in [0..1000, 1000..2000] {
            scope.spawn(|| half.filter_map(|number| soak.job(number)).count());
        }
    });
}

#[test]
fn the_deadline_ends_every_kind_of_endless_work() {
    let soak = jobs::Soak::new(Policy::default());
    for kind in 0..jobs::ENDLESS.len() {
        soak.lateness_after(Duration::from_millis(100), kind);
    }
}
