package dev.holdup.programs;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import tools.jackson.databind.json.JsonMapper;

/**
 * A CPU-bound service on Jackson, Guava's cache and Logback. Prints its {@link Throughput}.
 * Usage: {@code CatalogService seconds threads}.
 */
public final class CatalogService {
    private static final int PRODUCT_COUNT = 2500;
    private static final int CACHE_SIZE = 2000;

    public record Product(int id, String name, long priceCents, List<String> tags) {}

    public record Order(String customer, List<Integer> productIds) {}

    public record Quote(String customer, List<Product> products, long totalCents) {}

    private final JsonMapper mapper = new JsonMapper();
    private final Logger log;
    private final LoadingCache<Integer, Product> products =
            CacheBuilder.newBuilder().maximumSize(CACHE_SIZE).build(CacheLoader.from(CatalogService::loadProduct));

    private CatalogService(Logger log) {
        this.log = log;
    }

    private static Product loadProduct(int id) {
        return new Product(id, "product-" + id, 100 + id * 7L, List.of("tag-" + id % 13, "tag-" + id % 31));
    }

    private void handleRequest() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        List<Integer> ids = random.ints(4, 0, PRODUCT_COUNT).boxed().toList();
        byte[] body = mapper.writeValueAsBytes(new Order("customer-" + random.nextInt(1000), ids));
        Order order = mapper.readValue(body, Order.class);
        List<Product> ordered =
                order.productIds().stream().map(products::getUnchecked).toList();
        long totalCents = ordered.stream().mapToLong(Product::priceCents).sum();
        byte[] response = mapper.writeValueAsBytes(new Quote(order.customer(), ordered, totalCents));
        log.info("quoted {} cents to {} in {} bytes", totalCents, order.customer(), response.length);
    }

    public static void main(String[] args) throws Exception {
        CatalogService service = new CatalogService(BankService.createLogger());
        Throughput.runWorkers(Double.parseDouble(args[0]), Integer.parseInt(args[1]), service::handleRequest);
    }
}
