use std::collections::BTreeMap;

use proptest::prelude::*;
use springroom_protocol::Id;
use springroom_protocol::frame::{Decoder, Encoder, FrameError};

type Masses = BTreeMap<u64, [f64; 2]>;

fn encode(encoder: &mut Encoder, number: u64, masses: &Masses) -> Option<Vec<u8>> {
    let ids: Vec<_> = masses.keys().map(|&id| Id(id)).collect();
    encoder.frame(number * 33, number as f64 * 0.1, &ids, masses.values().copied())
}

fn keyed(encoder: &Encoder) -> Decoder {
    let mut decoder = Decoder::default();
    decoder.read(&encoder.key_frame()).unwrap();
    decoder
}

fn assert_shows(decoder: &Decoder, masses: &Masses) {
    assert!(decoder.positions().map(|(id, _)| id.0).eq(masses.keys().copied()));
    for ((_, shown), truth) in decoder.positions().zip(masses.values()) {
        for (shown, truth) in shown.into_iter().zip(truth) {
            let reachable = truth.clamp(f64::from(i32::MIN) / 16.0, f64::from(i32::MAX) / 16.0);
            assert!((shown - reachable).abs() <= 1.0 / 32.0, "{shown} for {truth}");
        }
    }
}

#[derive(Debug, Clone)]
enum Happening {
    Put(u64, [f64; 2]),
    Remove(u64),
    /// The masses from this id on drift, each at its own speed.
    Drift(u64, f64),
    Join,
}

fn happenings() -> impl Strategy<Value = Happening> {
    let id = || prop_oneof![9 => 1..120_u64, 1 => 1..1_u64 << 53];
    let coordinate = || prop_oneof![9 => -100.0..1000.0, 1 => -1e9..1e9, 1 => Just(1e300), 1 => Just(-1e300)];
    prop_oneof![
        6 => (id(), [coordinate(), coordinate()]).prop_map(|(id, at)| Happening::Put(id, at)),
        2 => id().prop_map(Happening::Remove),
        4 => (id(), -3.0..3.0).prop_map(|(id, speed)| Happening::Drift(id, speed)),
        1 => Just(Happening::Join),
    ]
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn decoders_follow_within_a_thirty_second_whenever_they_join(
        frames in prop::collection::vec(prop::collection::vec(happenings(), 0..8), 1..40),
    ) {
        let (mut encoder, mut masses) = (Encoder::default(), Masses::new());
        let mut decoders = vec![keyed(&encoder)];
        for (number, happenings) in (1..).zip(frames) {
            for happening in happenings {
                match happening {
                    Happening::Put(id, at) => _ = masses.insert(id, at),
                    Happening::Remove(id) => _ = masses.remove(&id),
                    Happening::Drift(from, speed) => {
                        masses.range_mut(from..).for_each(|(id, at)| *at = [at[0] + speed * (id % 7) as f64, at[1] - speed]);
                    }
                    Happening::Join => decoders.push(keyed(&encoder)),
                }
            }
            let frame = encode(&mut encoder, number, &masses);
            for decoder in &mut decoders {
                if let Some(frame) = &frame {
                    decoder.read(frame).unwrap();
                    prop_assert_eq!((decoder.clock(), decoder.time()), (number * 33, number as f64 / 10.0));
                }
                assert_shows(decoder, &masses);
            }
        }
    }

    #[test]
    fn noise_never_panics_and_a_key_frame_recovers_from_it(noise in prop::collection::vec(any::<u8>(), 0..60)) {
        let (mut encoder, masses) = (Encoder::default(), (1..40).map(|id| (id, [id as f64, 5.0])).collect());
        encode(&mut encoder, 1, &masses);
        let mut decoder = keyed(&encoder);
        _ = decoder.read(&noise);
        decoder.read(&encoder.key_frame()).unwrap();
        assert_shows(&decoder, &masses);
    }
}

#[test]
fn rounding_never_adds_up() {
    let mut encoder = Encoder::default();
    let mut decoder = keyed(&encoder);
    for number in 0..20_000 {
        let masses = Masses::from([(1, [number as f64 * 0.013, 300.0 * (number as f64 * 0.07).sin()])]);
        encode(&mut encoder, number, &masses).inspect(|frame| decoder.read(frame).unwrap());
        assert_shows(&decoder, &masses);
    }
}

#[test]
fn a_still_scene_has_no_frames_and_still_masses_cost_next_to_nothing() {
    let (mut encoder, mut masses) =
        (Encoder::default(), (1..=10_000).map(|id| (id, [id as f64, 7.0])).collect::<Masses>());
    assert!(encode(&mut encoder, 1, &masses).is_some());
    assert_eq!(encode(&mut encoder, 2, &masses), None);
    masses.insert(5000, [5001.0, 7.0]);
    let frame = encode(&mut encoder, 3, &masses).unwrap();
    assert!(frame.len() < 24, "{} bytes", frame.len());
}

#[test]
fn a_frame_that_is_cut_short_or_unkeyed_is_an_error() {
    let mut encoder = Encoder::default();
    let mut decoder = keyed(&encoder);
    let frame = encode(&mut encoder, 1, &Masses::from([(3, [100.0, 200.0])])).unwrap();
    assert_eq!(Decoder::default().read(&frame), Err(FrameError::NoKeyFrame));
    assert_eq!(decoder.read(&frame[..frame.len() - 1]), Err(FrameError::Malformed));
    assert_eq!(decoder.read(&frame), Err(FrameError::NoKeyFrame));
}

/// Worked out from the table in `docs/protocol.md`.
#[test]
fn the_layout_is_as_documented() {
    let mut encoder = Encoder::default();
    encoder.frame(2, 0.001, &[Id(3)], [[0.125, -0.0625]].into_iter());
    // key, clock 2, +, time 1, structure, none gone, one new, id 3, x: 4 0 0, y: 1 0 0; each number's lowest bit first.
    let bits = "1 0100 0 1000 1 0000 1000 1100 0010 0000 0000 1000 0000 0000 0".replace(' ', "");
    let byte = |eight: &[u8]| eight.iter().rev().fold(0, |byte, bit| byte << 1 | (bit - b'0'));
    assert_eq!(encoder.key_frame(), bits.as_bytes().chunks(8).map(byte).collect::<Vec<_>>());
}
