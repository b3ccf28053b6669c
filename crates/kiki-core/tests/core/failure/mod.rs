mod kinds;
mod likeness;
mod reset;
mod secrets;
