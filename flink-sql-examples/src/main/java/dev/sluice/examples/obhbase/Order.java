package dev.sluice.examples.obhbase;

/** An application type. */
public record Order(String shop, long id, double total) {}
