package example;

import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Takes orders, and tells a broker of each at least once. */
@Service
public class Shop {
    private final Orders orders;
    private final Outbox outbox;

    public Shop(Orders orders, Outbox outbox) {
        this.orders = orders;
        this.outbox = outbox;
    }

    /** The bug, a dual write: if the power fails between these two lines, the broker never hears of the order. */
    public void placeAndPublish(String item, Broker broker) {
        orders.save(new Order(item, 1));
        broker.publish(item);
    }

    /** The mend: the message is committed with the order, and {@link #relay} sends it. */
    @Transactional
    public void place(String item) {
        orders.save(new Order(item, 1));
        outbox.save(new OutboxMessage(item));
    }

    /** To be called often, and after each restart. A message is deleted only once it has been sent. */
    public void relay(Broker broker) {
        for (OutboxMessage message : outbox.findAllByOrderById()) {
            broker.publish(message.text());
            outbox.delete(message);
        }
    }
}
