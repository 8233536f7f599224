//! The thread that owns the session.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};

use tokio::sync::oneshot;
use tower_lsp_server::jsonrpc::{Error, Result};

use super::outbox::Outbox;
use super::session::Session;
use crate::base::db::STACK_BYTES;

type Job = Box<dyn FnOnce(&mut Session) + Send>;

#[derive(Clone)]
pub struct Worker {
    jobs: Sender<Job>,
    /// How many jobs are queued. Work that nobody waits for gives way to them.
    pub waiting: Arc<AtomicUsize>,
}

impl Worker {
    pub fn start(outbox: Outbox) -> Self {
        let (jobs, queue) = channel();
        let worker = Self { jobs, waiting: Arc::default() };
        let own = worker.clone();
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        if let Err(error) = thread.spawn(move || work(Session::new(outbox, own), &queue)) {
            tracing::error!("cannot start the worker: {error}");
        }
        worker
    }

    pub fn post(&self, job: impl FnOnce(&mut Session) + Send + 'static) {
        self.waiting.fetch_add(1, Ordering::Relaxed);
        _ = self.jobs.send(Box::new(job));
    }

    pub async fn ask<R: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Session) -> Result<R> + Send + 'static,
    ) -> Result<R> {
        let (reply, answer) = oneshot::channel();
        // Cancelling a request drops its handler, and with it `answer`.
        self.post(move |session| {
            if !reply.is_closed() {
                _ = reply.send(job(session));
            }
        });
        let message = "an internal error stopped this request; the server's log has the details".into();
        answer.await.unwrap_or(Err(Error { message, ..Error::internal_error() }))
    }
}

/// A panic is logged by Rust's own hook, and ends only its job.
fn work(mut session: Session, queue: &Receiver<Job>) {
    let waiting = session.worker.waiting.clone();
    for job in queue {
        waiting.fetch_sub(1, Ordering::Relaxed);
        _ = catch_unwind(AssertUnwindSafe(|| job(&mut session)));
        if waiting.load(Ordering::Relaxed) == 0 {
            _ = catch_unwind(AssertUnwindSafe(|| session.catch_up()));
        }
    }
}
