mod kinds;
mod likeness;
mod reset;
