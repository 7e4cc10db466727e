//! Finds how much of a plan fits. Only a rendering is believed, so it holds to the byte for any template.

use anyhow::Result;

use super::plan::Plan;
use super::step::Clip;
use super::template::Renderer;
use super::view::{Cut, View};
use crate::text::{self, Redactor};

/// Guesses that come from the plan's weights. After these the search halves, whatever the template does.
const GUIDED_GUESSES: usize = 6;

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

    /// The most steps, from `least` up, that fit. Each render corrects the guess for the next.
    fn longest(&self, least: Cut, budget: usize) -> Result<Option<Fitted>> {
        let (plan, clip) = (self.plan, least.clip);
        let mut untried = least.steps..plan.steps.len() + 1;
        let mut guess = plan.count_within(&plan.steps, clip, budget.saturating_sub(plan.frame_weight()));
        let mut best = None;
        for attempt in 1.. {
            if untried.is_empty() {
                break;
            }
            let steps = guess.clamp(untried.start, untried.end - 1);
            let fitted = self.render(Cut { steps, ..least })?;
            let size = fitted.text.len();
            let weight = plan.frame_weight()
                + plan.steps[..steps].iter().map(|it| plan.weight(*it, clip)).sum::<usize>();
            let room = (weight as f64 * budget as f64 / size.max(1) as f64) as usize;
            if size <= budget {
                (untried.start, best) = (steps + 1, Some(fitted));
                // No render is needed to learn that the next step is larger than the room.
                if plan.steps.get(steps).is_some_and(|next| plan.weight(*next, clip) > budget - size) {
                    break;
                }
            } else {
                untried.end = steps;
            }
            guess = match attempt < GUIDED_GUESSES {
                true => plan.count_within(&plan.steps, clip, room.saturating_sub(plan.frame_weight())),
                false => untried.start.midpoint(untried.end).min(untried.start * 2 + 16),
            };
        }
        // With nothing left out the line that says so is gone, so the whole may fit where its part did not.
        let shown = best.as_ref().map_or(least.steps, |best: &Fitted| best.cut.steps);
        let rest = &plan.steps[shown..plan.items_end.max(shown)];
        if !rest.is_empty() && plan.count_within(rest, clip, 400) == rest.len() {
            let whole = self.render(Cut { steps: plan.items_end, ..least })?;
            best = Some(whole).filter(|whole| whole.text.len() <= budget).or(best);
        }
        Ok(best)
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
        let view = View::of(self.plan, cut, &self.renderer.needs, &mut redactor);
        Ok(Fitted { clipped: view.left_out.clipped, text: self.renderer.render(view)?, cut, redactor })
    }
}
