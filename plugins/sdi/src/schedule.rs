use crate::Sdi;

/// VecMap's rule for when to show more candidates and when to stop.
pub struct Schedule<'a> {
    rule: &'a Sdi,
    keep: f64,
    round: usize,
    /// The last round with a gain, or with a new share.
    last_change: usize,
    best: f64,
}

impl<'a> Schedule<'a> {
    pub fn new(rule: &'a Sdi) -> Self {
        Self { rule, keep: rule.keep, round: 0, last_change: 0, best: f64::NEG_INFINITY }
    }

    /// The share of candidates to keep in the next round, or nothing if the run is over.
    pub fn next_keep(&mut self) -> Option<f64> {
        self.round += 1;
        if self.round - self.last_change > self.rule.patience {
            if self.keep >= 1.0 {
                return None;
            }
            self.keep = (self.keep * self.rule.keep_growth).min(1.0);
            self.last_change = self.round;
        }
        (self.round <= self.rule.max_rounds).then_some(self.keep)
    }

    pub fn record(&mut self, objective: f64) {
        if objective - self.best >= self.rule.threshold {
            (self.best, self.last_change) = (objective, self.round);
        }
    }
}
