package example;

/** Stands for a message broker. No power cut takes back what it was sent. */
public interface Broker {
    void publish(String message);
}
