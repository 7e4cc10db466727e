//! Finds how much of a plan fits. Each guess is rendered and measured, so the budget holds to the byte
//! for any template.

use anyhow::Result;

use super::build_view::ViewBuilder;
use super::plan::Plan;
use super::render::Renderer;
use super::step::{Clip, Cut};
use crate::text::{self, Redactor};

/// How many guesses come from the plan's weights. After them the search halves its range, which ends soon
/// whatever the template does.
const GUIDED_GUESSES: usize = 6;

/// Roughly the most bytes that the line on what was left out can take.
const LONGEST_LEFT_OUT_LINE: usize = 400;

pub struct Fitter<'a> {
    pub plan: &'a Plan<'a>,
    pub renderer: Renderer<'a>,
    pub show_secrets: bool,
}

pub struct Fitted {
    pub text: String,
    pub cut: Cut,
    redactor: Redactor,
    clipped: usize,
}

impl Fitter<'_> {
    /// As much as `budget` holds, and the whole fixed part even if it holds less.
    pub fn fit(&self, budget: Option<usize>) -> Result<Fitted> {
        let all = Cut::new(self.plan.steps.len(), Clip::NONE);
        let Some(budget) = budget else { return self.render(all) };
        let fixed = Cut::new(self.plan.fixed_end, self.plan.clip);
        if let Some(fitted) = self.longest(fixed, budget)? {
            return self.unclipped(fitted, budget);
        }
        // The count of what was left out, and then the date, give way before the budget does.
        for cut in
            [Cut { says_left_out: false, ..fixed }, Cut { says_left_out: false, says_as_of: false, ..fixed }]
        {
            let fitted = self.render(cut)?;
            if fitted.text.len() <= budget {
                return Ok(fitted);
            }
        }
        self.render(fixed)
    }

    /// For a reader that drops what is over `cap`: cuts the fixed part too.
    pub fn squeeze(&self, cap: usize) -> Result<Fitted> {
        // No one goal or constraint may take more than a twentieth, so that a long one leaves room for others.
        let least = Cut::new(0, Clip { fixed: cap / 20, ..self.plan.clip });
        if let Some(fitted) = self.longest(least, cap)? {
            return Ok(fitted);
        }
        // The template's own words are over the cap.
        let fitted = self.render(least)?;
        Ok(Fitted { text: text::clip(&fitted.text, cap).into(), ..fitted })
    }

    /// The final text, with the grounding docs that the budget does not count.
    pub fn with_docs(&self, fitted: Fitted) -> Result<(String, Redactor)> {
        let has_docs = self.plan.docs.iter().any(|doc| doc.text.is_some());
        let fitted = if has_docs { self.render(Cut { has_doc_text: true, ..fitted.cut })? } else { fitted };
        Ok((fitted.text, fitted.redactor))
    }

    /// The most steps, from `least` up, that fit. `None` if even `least` does not.
    fn longest(&self, least: Cut, budget: usize) -> Result<Option<Fitted>> {
        let (plan, clip) = (self.plan, least.clip);
        let mut untried = least.steps..plan.steps.len() + 1;
        let mut guess = self.steps_that_weigh(budget, clip);
        let (mut best, mut attempts) = (None, 0);
        while !untried.is_empty() {
            let steps = guess.clamp(untried.start, untried.end - 1);
            let fitted = self.render(Cut { steps, ..least })?;
            let size = fitted.text.len();
            if size > budget {
                untried.end = steps;
            } else {
                untried.start = steps + 1;
                best = Some(fitted);
                // No render is needed to learn that the next step is larger than the room.
                if plan.steps.get(steps).is_some_and(|next| plan.weight(*next, clip) > budget - size) {
                    break;
                }
            }
            attempts += 1;
            guess = if attempts < GUIDED_GUESSES {
                // The render has shown how many bytes this template makes of a given weight.
                let bytes_per_weight = size.max(1) as f64 / self.weight_of(steps, clip) as f64;
                self.steps_that_weigh((budget as f64 / bytes_per_weight) as usize, clip)
            } else {
                // A large entry has thousands of steps, and to render half of them would be slow. So a guess
                // is at most about double what is known to fit.
                untried.start.midpoint(untried.end).min(untried.start * 2 + 16)
            };
        }

        // With nothing left out the line that says so is gone, so the whole may fit where its part did not.
        let shown = best.as_ref().map_or(least.steps, |best: &Fitted| best.cut.steps);
        let rest = &plan.steps[shown..plan.items_end.max(shown)];
        if !rest.is_empty() && plan.count_within(rest, clip, LONGEST_LEFT_OUT_LINE) == rest.len() {
            let whole = self.render(Cut { steps: plan.items_end, ..least })?;
            if whole.text.len() <= budget {
                return Ok(Some(whole));
            }
        }
        Ok(best)
    }

    fn weight_of(&self, steps: usize, clip: Clip) -> usize {
        let of_steps: usize = self.plan.steps[..steps].iter().map(|step| self.plan.weight(*step, clip)).sum();
        self.plan.frame_weight() + of_steps
    }

    fn steps_that_weigh(&self, weight: usize, clip: Clip) -> usize {
        self.plan.count_within(&self.plan.steps, clip, weight.saturating_sub(self.plan.frame_weight()))
    }

    /// Gives room that is left over to the texts that were clipped.
    fn unclipped(&self, mut fitted: Fitted, budget: usize) -> Result<Fitted> {
        while fitted.clipped > 0
            && fitted.cut.steps == self.plan.steps.len()
            && fitted.cut.clip.other < budget * 2
        {
            let wider = self.render(Cut { clip: fitted.cut.clip.doubled(), ..fitted.cut })?;
            if wider.text.len() > budget {
                break;
            }
            fitted = wider;
        }
        Ok(fitted)
    }

    fn render(&self, cut: Cut) -> Result<Fitted> {
        let mut redactor = Redactor::new(self.show_secrets);
        let view = ViewBuilder::new(self.plan, cut, &self.renderer.needs, &mut redactor).build();
        Ok(Fitted { clipped: view.left_out.clipped, text: self.renderer.render(view)?, cut, redactor })
    }
}
