use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;

/// A stretch of network on loopback that can be cut. Its threads end with the process.
pub struct Link {
    /// Leads to the far end.
    pub url: String,
    is_cut: Arc<AtomicBool>,
    streams: Arc<Mutex<Vec<TcpStream>>>,
}

impl Link {
    /// To an address such as `127.0.0.1:4000`.
    pub fn to(address: &str) -> Link {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let link = Link { url, is_cut: Arc::default(), streams: Arc::default() };
        let (address, is_cut, streams) =
            (address.to_owned(), link.is_cut.clone(), link.streams.clone());
        thread::spawn(move || {
            for near in listener.incoming().flatten() {
                let Ok(far) = TcpStream::connect(&address) else { continue };
                for (from, to) in [(&near, &far), (&far, &near)] {
                    streams.lock().unwrap().extend(from.try_clone());
                    let (from, to, is_cut) =
                        (from.try_clone().unwrap(), to.try_clone().unwrap(), is_cut.clone());
                    thread::spawn(move || carry(from, to, &is_cut));
                }
            }
        });
        link
    }

    /// From now on all bytes vanish, and neither end is told.
    pub fn cut(&self) {
        self.is_cut.store(true, SeqCst);
    }

    /// New connections work again. The old ones have lost bytes, and are reset.
    pub fn mend(&self) {
        let mut streams = self.streams.lock().unwrap();
        streams.drain(..).for_each(|stream| drop(stream.shutdown(Shutdown::Both)));
        self.is_cut.store(false, SeqCst);
    }
}

fn carry(mut from: TcpStream, mut to: TcpStream, is_cut: &AtomicBool) {
    drop(to.set_nodelay(true));
    let mut buffer = [0; 1 << 14];
    while let Ok(count @ 1..) = from.read(&mut buffer) {
        if !is_cut.load(SeqCst) && to.write_all(&buffer[..count]).is_err() {
            break;
        }
    }
    drop(to.shutdown(Shutdown::Both));
}
