//! The collector as users run it: the built binary, on files and on servers of the tests' own.

mod damage;
mod export;
mod limits;
mod live;
mod privacy;
mod push;
mod real_export;
mod summary;
mod support;
mod usage;
