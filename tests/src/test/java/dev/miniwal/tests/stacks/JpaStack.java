package dev.miniwal.tests.stacks;

import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.LockModeType;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.PersistenceConfiguration;
import jakarta.persistence.Table;
import jakarta.persistence.Version;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.repository.EntityGraph;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.jpa.repository.support.JpaRepositoryFactory;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** Hibernate under Spring Data JPA. */
final class JpaStack {
    enum Genre {
        POETRY,
        PROSE
    }

    @Entity(name = "Author")
    static class Author {
        @Id
        @GeneratedValue
        Long id;

        @Column(nullable = false, unique = true, length = 40)
        String name;

        @Version
        int version;

        @OneToMany(mappedBy = "author", cascade = CascadeType.ALL, orphanRemoval = true)
        List<Book> books = new ArrayList<>();

        @ElementCollection
        Set<String> prizes = new HashSet<>();
    }

    @Entity(name = "Book")
    @Table(indexes = @Index(name = "by_title", columnList = "title"))
    static class Book {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;

        String title;

        @Column(precision = 7, scale = 2)
        BigDecimal price;

        @Enumerated(EnumType.STRING)
        Genre genre = Genre.PROSE;

        @ManyToOne(fetch = FetchType.LAZY)
        Author author;

        @ManyToMany
        Set<Author> reviewers = new HashSet<>();

        LocalDate published = LocalDate.of(2020, 1, 2);
        Instant added = Instant.parse("2024-05-06T07:08:09.123456Z");
        UUID code = new UUID(1, 2);
        byte[] cover = {1, 2};
        double weight = 0.5;
        String[] tags = {"a", "b c"};
    }

    @Entity(name = "Prize")
    @Inheritance(strategy = InheritanceType.JOINED)
    static class Prize {
        @Id
        @GeneratedValue
        Long id;

        String name = "plain";
    }

    @Entity(name = "Medal")
    static class Medal extends Prize {
        int grams;
    }

    interface Authors extends JpaRepository<Author, Long> {
        @Lock(LockModeType.PESSIMISTIC_WRITE)
        Author findByName(String name);

        @EntityGraph(attributePaths = "books")
        List<Author> findDistinctByBooksTitleContainingIgnoreCase(String part);
    }

    interface Books extends JpaRepository<Book, Long> {
        Page<Book> findByAuthorName(String name, Pageable page);

        @Modifying
        @Query("update Book b set b.price = b.price * 2 where b.author.name = ?1")
        int doublePrices(String author);

        @Query(
                "select a.name, count(b), avg(b.weight), max(year(b.published)) from Author a left join a.books b group by a.name order by 1")
        List<Object[]> totals();
    }

    private JpaStack() {}

    private static EntityManagerFactory open(Trial trial, String schemaAction) {
        return new PersistenceConfiguration("books")
                .managedClass(Author.class)
                .managedClass(Book.class)
                .managedClass(Prize.class)
                .managedClass(Medal.class)
                .property("jakarta.persistence.nonJtaDataSource", trial.pool)
                .property("hibernate.hbm2ddl.auto", schemaAction)
                .property("hibernate.hbm2ddl.halt_on_error", !schemaAction.equals("create-drop"))
                .createEntityManagerFactory();
    }

    static void run(Trial trial) {
        try (EntityManagerFactory factory = open(trial, "create-drop")) {
            trial.seeSchema();
            use(trial, factory);
            changeInBulkAcrossTables(trial, factory);
            trial.jdbc.execute(
                    "alter table book drop column weight, drop column author_id; drop table author_prizes; drop index by_title");
            trial.seeFailure("validate", () -> open(trial, "validate"));
            trial.jdbc.execute("truncate book cascade");
            open(trial, "update").close();
            open(trial, "validate").close();
            trial.seeSchema();
        }
        trial.seeRows("select count(*) from pg_class where relnamespace = 'public'::regnamespace");
    }

    private static void use(Trial trial, EntityManagerFactory factory) {
        EntityManager manager = SharedEntityManagerCreator.createSharedEntityManager(factory);
        Authors authors = new JpaRepositoryFactory(manager).getRepository(Authors.class);
        Books books = new JpaRepositoryFactory(manager).getRepository(Books.class);
        TransactionTemplate transaction = new TransactionTemplate(new JpaTransactionManager(factory));
        transaction.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);

        Author north = transaction.execute(status -> authors.save(author("north", 5)));
        transaction.executeWithoutResult(status ->
                authors.save(author("south", 2)).books.get(0).reviewers.add(authors.getReferenceById(north.id)));
        trial.seeFailure("unique", () -> transaction.execute(status -> authors.save(author("north", 0))));
        transaction.executeWithoutResult(status -> {
            Page<Book> page = books.findByAuthorName(
                    "north", PageRequest.of(1, 2, Sort.by("price").descending()));
            trial.see(
                    "page of " + page.getTotalElements(),
                    page.map(book -> List.of(book.title, book.added, book.code, List.of(book.tags)))
                            .toList());
            trial.see(
                    "graph",
                    authors.findDistinctByBooksTitleContainingIgnoreCase("SOUTH")
                            .get(0)
                            .books
                            .size());
            trial.see("totals", Arrays.deepToString(books.totals().toArray()));
            trial.see("bulk", books.doublePrices("south"));

            manager.clear();
            Author locked = authors.findByName("north");
            trial.seeFailure(
                    "locked",
                    () -> transaction.execute(other -> manager.find(
                            Author.class,
                            north.id,
                            LockModeType.PESSIMISTIC_WRITE,
                            Map.of("jakarta.persistence.lock.timeout", 0))));
            trial.seeFailure(
                    "timed out",
                    () -> transaction.execute(other -> manager.find(
                            Author.class,
                            north.id,
                            LockModeType.PESSIMISTIC_READ,
                            Map.of("jakarta.persistence.lock.timeout", 20))));
            locked.name = "far north";
            locked.books.remove(0);
        });
        trial.seeFailure("stale", () -> transaction.execute(status -> authors.save(north)));
        trial.seeRows("select id, title, price, genre, author_id from book order by id");
        trial.seeRows("select * from author order by id");
        transaction.executeWithoutResult(status -> books.deleteAllInBatch());
        trial.seeRows("select count(*) from book_author");
    }

    private static void changeInBulkAcrossTables(Trial trial, EntityManagerFactory factory) {
        factory.runInTransaction(
                manager -> List.of(new Prize(), new Medal(), new Medal()).forEach(manager::persist));
        for (String change : List.of(
                "update Medal set grams = 5, name = 'gold' where grams = 0 and id > 2",
                "insert into Medal (name, grams) select name, 1 from Prize",
                "delete from Medal where name = 'gold'",
                "delete from Prize")) {
            trial.see(
                    change,
                    factory.callInTransaction(
                            manager -> manager.createQuery(change).executeUpdate()));
            trial.seeRows("select * from prize left join medal using (id) order by id");
        }
    }

    private static Author author(String name, int books) {
        Author author = new Author();
        author.name = name;
        author.prizes.add("first");
        for (int i = 0; i < books; i++) {
            Book book = new Book();
            book.title = name + " " + i;
            book.price = BigDecimal.valueOf(i * 125L, 2);
            book.author = author;
            author.books.add(book);
        }
        return author;
    }
}
