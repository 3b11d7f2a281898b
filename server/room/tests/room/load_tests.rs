//! Which breaks under a rising load count as a result.

use serde_json::json;
use springroom_room_testing::Harness;

/// Hangs the loaded mass 2 from the nail 1, adds `more` to the scene, and loads it until a link has broken. Returns the
/// loads that were reported.
fn failure_loads(more: &str) -> Vec<f64> {
    let hook = "wall 0 0 0 0\nmass 1 0 100 0 0 -1 1\nmass 2 0 0 0 0 1 1\n+mass 2 driver load load_rate 10\n";
    let mut harness = Harness::new(&format!("{hook}{more}"));
    let ada = harness.join("Ada");
    let links: Vec<_> = harness.scene().springs().map(|link| link.id).collect();
    for (link, strength) in links.iter().zip([30, 10]) {
        harness.command(ada, json!({"type": "change_springs", "ids": [link], "breaks_at": strength}));
    }
    harness.simple_command(ada, "play");
    harness.ticks(60 * 4);
    assert!(harness.scene().springs().any(|link| link.parts.broken), "{more}");
    assert_eq!(harness[ada].status.fair_test, !harness.load_test_results.is_empty(), "{more}");
    harness.load_test_results.iter().map(|result| result.load).collect()
}

#[test]
fn a_link_that_the_load_did_not_break_is_no_result() {
    let sound = "spng 1 1 2 500 20 100\n";
    let loads = failure_loads(sound);
    assert!(loads.len() == 1 && (loads[0] - 30.0).abs() < 1.0, "{loads:?}");

    let strained = "spng 1 1 2 500 20 90";
    let stray = format!("{sound}mass 3 50 100 40 0 1 1\nspng 2 1 3 1 0 50");
    let dangling = format!("{sound}mass 3 0 -50 0 -40 2 1\nspng 2 2 3 1 0 50");
    let unsupported = "mass 3 0 50 0 0 1000 1\nspng 1 2 3 500 20 50";
    for junk in [strained, &stray, &dangling, unsupported] {
        assert_eq!(failure_loads(junk), [0.0; 0], "{junk}");
    }
}
