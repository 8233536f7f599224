//! A thread that owns some state, and does the jobs that are posted to it in order.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};

use tokio::sync::oneshot;
use tower_lsp_server::jsonrpc::{Error, Result};

type Job<State> = Box<dyn FnOnce(&mut State) + Send>;

struct SetOnDrop(Arc<AtomicBool>);

impl Drop for SetOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

pub struct Worker<State> {
    jobs: Sender<Job<State>>,
    /// How many jobs are queued. Work that nobody waits for gives way to them.
    pub waiting: Arc<AtomicUsize>,
}

impl<State> Clone for Worker<State> {
    fn clone(&self) -> Self {
        Self { jobs: self.jobs.clone(), waiting: self.waiting.clone() }
    }
}

/// The other end of a [`Worker`], for whoever owns the state.
pub struct Queue<State> {
    jobs: Receiver<Job<State>>,
    waiting: Arc<AtomicUsize>,
}

impl<State> Queue<State> {
    /// A panic is logged by Rust's own hook, and ends only its job.
    fn do_job(&self, job: Job<State>, state: &mut State) {
        self.waiting.fetch_sub(1, Ordering::Relaxed);
        _ = catch_unwind(AssertUnwindSafe(|| job(state)));
    }

    /// `when_idle` runs whenever the queue has emptied.
    pub fn work_for_ever(self, mut state: State, when_idle: fn(&mut State)) {
        for job in &self.jobs {
            self.do_job(job, &mut state);
            if self.waiting.load(Ordering::Relaxed) == 0 {
                _ = catch_unwind(AssertUnwindSafe(|| when_idle(&mut state)));
            }
        }
    }

    /// Returns whether there were any.
    #[cfg(target_family = "wasm")]
    pub fn do_waiting_jobs(&self, state: &mut State) -> bool {
        self.jobs.try_iter().map(|job| self.do_job(job, state)).count() > 0
    }
}

impl<State: 'static> Worker<State> {
    pub fn new() -> (Self, Queue<State>) {
        let ((sender, jobs), waiting) = (channel(), Arc::<AtomicUsize>::default());
        (Self { jobs: sender, waiting: waiting.clone() }, Queue { jobs, waiting })
    }

    pub fn post(&self, job: impl FnOnce(&mut State) + Send + 'static) {
        self.waiting.fetch_add(1, Ordering::Relaxed);
        _ = self.jobs.send(Box::new(job));
    }

    /// The job is given a flag that is set once nobody waits for its answer.
    pub async fn ask<R: Send + 'static>(
        &self,
        job: impl FnOnce(&mut State, Arc<AtomicBool>) -> Result<R> + Send + 'static,
    ) -> Result<R> {
        let (reply, answer) = oneshot::channel();
        // Cancelling a request drops its handler, and with it these two.
        let waiter = SetOnDrop(Arc::default());
        let is_abandoned = waiter.0.clone();
        self.post(move |state| {
            if !reply.is_closed() {
                _ = reply.send(job(state, is_abandoned));
            }
        });
        let message = "an internal error stopped this request; the server's log has the details".into();
        answer.await.unwrap_or(Err(Error { message, ..Error::internal_error() }))
    }
}
