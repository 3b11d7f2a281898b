//! What a pupil or the graph makes of a value that changes.

/// Times in seconds, and values.
pub struct Signal(pub Vec<(f64, f64)>);

impl Signal {
    pub fn values(&self) -> impl Iterator<Item = f64> {
        self.0.iter().map(|&(_, value)| value)
    }

    pub fn last(&self) -> f64 {
        self.values().last().unwrap()
    }

    pub fn least(&self) -> f64 {
        self.values().fold(f64::INFINITY, f64::min)
    }

    pub fn greatest(&self) -> f64 {
        self.values().fold(f64::NEG_INFINITY, f64::max)
    }

    pub fn since(&self, start: f64) -> Self {
        Self(self.0.iter().copied().filter(|&(time, _)| time >= start).collect())
    }

    /// The time and value of each crest, by the parabola through its three samples.
    pub fn crests(&self) -> Vec<(f64, f64)> {
        let tops = self.0.windows(3).filter(|w| w[0].1 < w[1].1 && w[1].1 >= w[2].1);
        let vertex = |w: &[(f64, f64)]| {
            let shift = (w[0].1 - w[2].1) / (2.0 * (w[0].1 - 2.0 * w[1].1 + w[2].1));
            (w[1].0 + shift * (w[2].0 - w[1].0), w[1].1 - shift * (w[0].1 - w[2].1) / 4.0)
        };
        tops.map(vertex).collect()
    }

    /// The time and value of the highest crest.
    pub fn peak(&self) -> (f64, f64) {
        self.crests().into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
    }

    pub fn period(&self) -> f64 {
        let crests = self.crests();
        assert!(crests.len() >= 3, "the page shows no period before two whole swings");
        (crests[crests.len() - 1].0 - crests[0].0) / (crests.len() - 1) as f64
    }

    pub fn amplitude(&self) -> f64 {
        (self.greatest() - self.least()) / 2.0
    }

    /// From the drops between crests, which shrink as the amplitude does, wherever the middle is.
    pub fn half_life(&self) -> f64 {
        let crests = self.crests();
        let drop = |at: usize| crests[at].1 - crests[at + 1].1;
        (crests[3].0 - crests[0].0) / (drop(0) / drop(3)).log2()
    }
}
