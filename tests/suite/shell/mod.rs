mod facts;
mod grammar;
mod phrases;
mod writes;
