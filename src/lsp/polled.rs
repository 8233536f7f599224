//! The server without threads: it works only while its host calls it.

use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};

use futures::FutureExt;
use futures::future::LocalBoxFuture;
use tokio::io::AsyncWrite;

use super::input::{self, Inlet};
use super::service;
use super::session::Session;
use super::worker::Queue;

pub struct Polled {
    inlet: Inlet,
    transport: LocalBoxFuture<'static, ()>,
    queue: Queue<Session>,
    session: Session,
}

impl Polled {
    /// `send` is given the body of each message for the client.
    pub fn new(send: fn(&[u8])) -> Self {
        let (inlet, input) = input::guarded();
        let (transport, parts) = service::connect(input, Outlet { written: Vec::new(), send });
        let session = Session::new(parts.outbox, parts.worker);
        Self { inlet, transport: transport.map(drop).fuse().boxed_local(), queue: parts.queue, session }
    }

    pub fn receive(&mut self, body: Vec<u8>) {
        self.inlet.pass(body);
        self.settle();
    }

    pub fn catch_up(&mut self) {
        self.session.catch_up();
        self.settle();
    }

    /// Lets the transport and the session take turns, until both wait for the client.
    fn settle(&mut self) {
        let is_woken = Arc::new(Flag(AtomicBool::new(true)));
        let waker = Waker::from(is_woken.clone());
        while is_woken.0.swap(false, Ordering::Relaxed) {
            _ = self.transport.as_mut().poll(&mut Context::from_waker(&waker));
            if self.queue.do_waiting_jobs(&mut self.session) {
                waker.wake_by_ref();
            }
        }
    }
}

struct Flag(AtomicBool);

impl Wake for Flag {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Takes the headers off again. The library flushes only whole messages.
struct Outlet {
    written: Vec<u8>,
    send: fn(&[u8]),
}

impl AsyncWrite for Outlet {
    fn poll_write(mut self: Pin<&mut Self>, _: &mut Context<'_>, bytes: &[u8]) -> Poll<std::io::Result<usize>> {
        self.written.extend_from_slice(bytes);
        Poll::Ready(Ok(bytes.len()))
    }

    fn poll_flush(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<std::io::Result<()>> {
        let written = std::mem::take(&mut self.written);
        let mut rest = written.as_slice();
        while let Some(body) = input::next_body(&mut rest) {
            (self.send)(&body);
        }
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<std::io::Result<()>> {
        self.poll_flush(context)
    }
}
