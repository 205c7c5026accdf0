databaseChangeLog:
  - changeSet:
      id: people
      author: test
      changes:
        - createSequence: {sequenceName: badges, incrementBy: 10}
        - createTable:
            tableName: people
            remarks: Who works here
            columns:
              - column: {name: id, type: bigint, autoIncrement: true, constraints: {primaryKey: true}}
              - column: {name: name, type: varchar(50), constraints: {nullable: false}}
              - column: {name: active, type: boolean, defaultValueBoolean: true}
        - addUniqueConstraint: {tableName: people, columnNames: name, constraintName: one_name}
  - changeSet:
      id: desks
      author: test
      preConditions:
        - tableExists: {tableName: people}
        - columnExists: {tableName: people, columnName: name}
        - sequenceExists: {sequenceName: badges}
        - primaryKeyExists: {tableName: people}
        - uniqueConstraintExists: {tableName: people, constraintName: one_name}
        - not: [{tableExists: {tableName: desks}}]
      changes:
        - createTable:
            tableName: desks
            columns:
              - column: {name: id, type: uuid, constraints: {primaryKey: true}}
              - column: {name: person, type: bigint}
        - addForeignKeyConstraint:
            {baseTableName: desks, baseColumnNames: person, referencedTableName: people, referencedColumnNames: id,
             constraintName: sat_at, onDelete: CASCADE}
        - createIndex: {tableName: desks, indexName: by_person, columns: [{column: {name: person}}]}
        - addColumn: {tableName: people, columns: [{column: {name: hired, type: datetime}}]}
        - renameColumn: {tableName: people, oldColumnName: active, newColumnName: employed}
        - createView: {viewName: names, selectQuery: select name from people}
  - changeSet:
      id: first person
      author: test
      preConditions:
        - foreignKeyConstraintExists: {foreignKeyName: sat_at, foreignKeyTableName: desks}
        - indexExists: {indexName: by_person}
        - viewExists: {viewName: names}
      changes:
        - insert: {tableName: people, columns: [{column: {name: name, value: north}}]}
      rollback: delete from people
