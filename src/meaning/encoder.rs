//! Running the embedding model.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};
use rten::{Model, ModelOptions, RunOptions, ThreadPool, ValueView, op_registry};

use super::files::check_for_damage;
use super::model::{DIMENSIONS, ModelDir, WEIGHTS_FILE};
use super::tokenizer::{self, Tokenizer};
use super::{Question, Vector};
use crate::Problem;

/// An MCP server loads the model once.
static LOADED: Mutex<Option<Arc<Encoder>>> = Mutex::new(None);

thread_local! {
    /// Texts are shared among the cores, which is faster than sharing the work on each.
    static ONE_THREAD: Arc<ThreadPool> = Arc::new(ThreadPool::with_num_threads(1));
}

pub struct Encoder {
    model: Model,
    tokenizer: Tokenizer,
}

impl Encoder {
    pub fn shared(dir: &ModelDir) -> Result<Arc<Encoder>, Problem> {
        let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(encoder) = &*loaded {
            return Ok(encoder.clone());
        }
        Ok(loaded.insert(Arc::new(Encoder::load(dir.path())?)).clone())
    }

    pub fn vector(&self, text: &str) -> Result<Vector, Problem> {
        Ok(self.question(text)?.vector)
    }

    pub fn question(&self, text: &str) -> Result<Question, Problem> {
        let tokens = self.tokenizer.tokens(text)?;
        Ok(Question { vector: self.run(&tokens.ids)?, is_familiar: tokens.is_familiar })
    }

    fn load(dir: &Path) -> Result<Self> {
        check_for_damage(dir)?;
        // Naming them keeps the code of every other operator out of the program.
        let operators = op_registry!(
            Add,
            Cast,
            Concat,
            DequantizeLinear,
            Div,
            DynamicQuantizeLinear,
            Erf,
            Gather,
            MatMul,
            MatMulInteger,
            Mul,
            Pow,
            ReduceMean,
            Reshape,
            Shape,
            Slice,
            Softmax,
            Sqrt,
            Sub,
            Transpose,
            Unsqueeze
        );
        std::thread::scope(|scope| {
            let tokenizer = scope.spawn(|| Tokenizer::load(dir).context(tokenizer::FILE));
            // Packing the weights once halves the time for each text.
            let model =
                ModelOptions::with_ops(operators).prepack_weights(true).load_file(dir.join(WEIGHTS_FILE));
            let tokenizer = tokenizer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            Ok(Encoder { model: model.context(WEIGHTS_FILE)?, tokenizer: tokenizer? })
        })
    }

    /// One text at a time: the model scales its numbers to all of its input, so in a batch a text's vector would
    /// depend on its neighbours.
    fn run(&self, ids: &[i32]) -> Result<Vector> {
        let shape = [1, ids.len()];
        let all_attended = vec![1; ids.len()];
        let one_sentence = vec![0; ids.len()];
        let mut inputs = Vec::new();
        for (name, values) in
            [("input_ids", ids), ("attention_mask", &all_attended), ("token_type_ids", &one_sentence)]
        {
            inputs.push((self.model.node_id(name)?, ValueView::from_shape(shape, values)?.into()));
        }
        let options = RunOptions::default().with_thread_pool(Some(ONE_THREAD.with(Arc::clone)));
        let [output] = self.model.run_n(inputs, [self.model.node_id("last_hidden_state")?], Some(options))?;
        let (_, by_token) = output.into_shape_vec::<f32, 3>()?;
        // A text's direction is the mean of those of its tokens.
        let mut sums = [0.0; DIMENSIONS];
        let (tokens, _) = by_token.as_chunks::<DIMENSIONS>();
        for token in tokens {
            for (sum, component) in sums.iter_mut().zip(token) {
                *sum += component;
            }
        }
        Ok(Vector::toward(sums))
    }
}
