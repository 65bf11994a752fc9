#[path = "../../benches/growth/workloads.rs"]
mod workloads;

use fuelbox::Request;

use crate::sandbox;

#[test]
fn ten_times_the_data_costs_about_ten_times_the_fuel_and_memory() {
    let sandbox = sandbox();
    for (name, source) in workloads::WORKLOADS {
        let [none, small, large] = [0, 10_000, 100_000].map(|size| {
            let outcome = sandbox.run(Request::new(source).input("size", size)).unwrap();
            assert!(outcome.is_ok(), "{name}: {:?}", outcome.error);
            outcome.usage
        });
        let growth = (large.fuel - none.fuel) as f64 / (small.fuel - none.fuel) as f64;
        assert!((8.5..11.5).contains(&growth), "{name}: {growth} times the fuel");
        assert!(large.memory <= 10 * small.memory, "{name}: from {} bytes to {}", small.memory, large.memory);
    }
}
