//! Shows how far the training of `learnt` has come.

use std::sync::Mutex;

use indicatif::{ProgressBar, ProgressStyle};

/// A bar that is there only while a bot trains.
#[derive(Default)]
pub struct TrainingBar(Mutex<Option<ProgressBar>>);

impl TrainingBar {
    /// For `Watch::training`. `done` runs from 0 to 1.
    pub fn show(&self, done: f32) {
        let mut bar = self.0.lock().expect("no holder panics");
        if done >= 1.0 {
            if let Some(bar) = bar.take() {
                bar.finish_and_clear();
            }
            return;
        }
        let start = || {
            let style =
                ProgressStyle::with_template("{bar:30} {pos}% of training `learnt`, {eta} left");
            ProgressBar::new(100)
                .with_style(style.expect("a valid template"))
                .with_finish(indicatif::ProgressFinish::AndClear)
        };
        bar.get_or_insert_with(start)
            .set_position((100.0 * done) as u64);
    }
}
