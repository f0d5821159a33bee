mod facts;
mod phrases;
